// SPDX-License-Identifier: Apache-2.0
// Accesses wait in one queue, in the order in which any of the driver's threads made them, until
// the driver needs a value or starts a job. A write may name a queued read as its source.
#include "driver_shim.h"

#include <string.h>

#include "../../gpurip/core/v3d.h"
#include "buffers.h"
#include "commits.h"
#include "history.h"
#include "log.h"
#include "world.h"

#define POLL_TIMEOUT_MS 100
#define MOST_POLL_TURNS 100

struct driver_tally driver_tally;

static struct op queue[MOST_OPS];
static struct codry_site sites[MOST_OPS];
static size_t queued;
static uint32_t results[MOST_OPS];
static bool defers;
// The interrupt handler is one place in the source, but what it reads depends on the job.
static uint32_t last_job;

void driver_shim_start(enum variant variant, FILE *log)
{
    defers = variant >= VARIANT_DEFERRAL;
    queued = last_job = 0;
    driver_tally = (struct driver_tally){0};
    buffers_start(variant >= VARIANT_METASTATE);
    log_start(log);
}

static void log_op(const struct op *op, const struct codry_site *site, uint32_t result)
{
    struct codry_site in_handler = *site;

    switch (op->kind) {
    case OP_READ:
        log_note(NOTE_READ, site, op->bank, op->offset, result);
        break;
    case OP_WRITE:
        log_note(NOTE_WRITE, site, op->bank, op->offset, value_written(op, results));
        break;
    case OP_POLL:
        log_note(NOTE_WAIT, site, NO_BANK, op->value, POLL_TIMEOUT_MS);
        log_note(NOTE_READ, site, op->bank, op->offset, 0);
        log_note(NOTE_WAITED, site, NO_BANK, 0, result);
        break;
    default:
        in_handler.in_interrupt = true;
        log_note(NOTE_IRQ, &in_handler, NO_BANK, 0, 0);
    }
}

static void commit(void)
{
    if (!queued)
        return;

    const struct codry_site *site = &sites[queued - 1];
    const uint32_t place[] = {site->line, site->in_interrupt ? last_job : 0};
    uint64_t hash = hash_more(HASH_START, site->function, sizeof(site->function));

    log_note(NOTE_COMMIT, NULL, NO_BANK,
             commits_make(queue, queued, hash_more(hash, place, sizeof(place)), results), 0);
    for (size_t n = 0; n < queued; n++)
        log_op(&queue[n], &sites[n], results[n]);
    queued = 0;
}

// Returns its number in the commit, from 1.
static uint8_t enqueue(const struct codry_request *request, enum op_kind kind, uint32_t offset,
                       uint32_t value, uint8_t source)
{
    sites[queued] = request->site;
    queue[queued] = (struct op){
        .kind = kind, .bank = request->bank, .source = source, .offset = offset, .value = value};
    driver_tally.accesses += kind != OP_AWAIT_IRQ;
    return ++queued;
}

static uint32_t result_of(uint8_t number)
{
    commit();
    return results[number - 1];
}

static uint32_t read_register(const struct codry_request *request)
{
    return result_of(enqueue(request, OP_READ, request->offset, 0, 0));
}

static void write_register(const struct codry_request *request, uint32_t offset, uint32_t value)
{
    bool starts_job = codry_done_bit(request->bank, offset);

    // The client puts its own in their place, and ours differ each time that the driver starts.
    if (request->bank == CODRY_HUB && (offset == MMU_PT_PA_BASE || offset == MMU_ILLEGAL_ADDR))
        value = 0;
    if (starts_job)
        buffers_sync();
    enqueue(request, OP_WRITE, offset, value, 0);
    if (starts_job)
        enqueue(request, OP_AWAIT_IRQ, 0, 0, 0);
    if (starts_job || !defers)
        commit();
    if (starts_job) {
        last_job = offset;
        driver_tally.jobs++;
        world_interrupt();
    }
}

// Writes what it reads, with more bits. Returns that, if the driver needs it.
static uint32_t pass_on(const struct codry_request *request, uint32_t to, uint32_t bits,
                        bool is_needed)
{
    if (!defers) {
        uint32_t value = read_register(request);

        write_register(request, to, value | bits);
        return value;
    }

    uint8_t read = enqueue(request, OP_READ, request->offset, 0, 0);

    enqueue(request, OP_WRITE, to, bits, read);
    return is_needed ? result_of(read) : 0;
}

static bool wait_times_out(const struct codry_request *request)
{
    uint32_t turns = 0;

    if (defers)
        return result_of(enqueue(request, OP_POLL, request->offset, request->value, 0));
    log_note(NOTE_WAIT, &request->site, NO_BANK, request->value, POLL_TIMEOUT_MS);
    while (turns < MOST_POLL_TURNS && read_register(request) & request->value)
        turns++;
    log_note(NOTE_WAITED, &request->site, NO_BANK, 0, turns == MOST_POLL_TURNS);
    return turns == MOST_POLL_TURNS;
}

uint32_t driver_shim_serve(const struct codry_request *request)
{
    // No request makes more than two ops.
    if (queued + 2 > MOST_OPS)
        commit();
    switch (request->kind) {
    case CODRY_READ:
        return read_register(request);
    case CODRY_WAIT_CLEAR:
        return wait_times_out(request);
    case CODRY_ACKNOWLEDGE:
        return pass_on(request, request->value, 0, true);
    case CODRY_SET_BITS:
        return pass_on(request, request->offset, request->value, false);
    case CODRY_WRITE:
        write_register(request, request->offset, request->value);
        break;
    case CODRY_USES:
        buffers_note_use(request);
        break;
    case CODRY_FREED:
        buffers_note_freed(request->offset);
        break;
    default:
        log_note(NOTE_DONE, NULL, NO_BANK, 0, request->value);
    }
    return 0;
}

void driver_shim_end(void)
{
    commit();
    commits_end();
}
