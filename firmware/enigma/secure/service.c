// SPDX-License-Identifier: Apache-2.0
// Enigma's service. The trustlet runs while Linux is in ENIGMA_EXCHANGE, until it has calls to
// make.
#include <secure/fibre.h>
#include <secure/service.h>
#include <string.h>

#include "../core/world.h"
#include "../player/bare.h"

#define REPORT_BYTES (256u << 10)

static struct fibre kernel, trustlet;
static _Alignas(16) uint8_t stack[64 << 10];
static _Alignas(16) uint8_t script[SECURE_MAX_BUFFER_BYTES], report[REPORT_BYTES];
static size_t script_size, report_size;

static const void *owner; // the session that the trustlet's calls go to, while it runs
static struct enigma_round *under_way;
static uint32_t rounds;

static void run_trustlet(void)
{
    report_size = script_play(script, script_size, report, sizeof(report));
    owner = under_way = NULL;
    fibre_switch(&trustlet, &kernel);
}

void world_exchange(struct enigma_round *round)
{
    under_way = round;
    rounds++;
    fibre_switch(&trustlet, &kernel);
}

uint32_t world_rounds(void)
{
    return rounds;
}

static secure_result play(const void *session, const struct secure_param *given)
{
    if (owner)
        return SECURE_ERROR_BUSY;
    if (given->size > sizeof(script) || !secure_copy_in(script, given, 0, given->size))
        return SECURE_ERROR_BAD_PARAMETERS;
    script_size = given->size;
    report_size = rounds = 0;
    trustlet = (struct fibre){.resume_at = run_trustlet, .stack = stack + sizeof(stack)};
    owner = session;
    return SECURE_OK;
}

// The bytes of the baseline's call, if that is of this kind.
static size_t bare_bytes_of(enum enigma_call_kind kind)
{
    return under_way && under_way->calls[0].kind == kind ? under_way->calls[0].count : 0;
}

static secure_result exchange(const struct secure_param *round, const struct secure_param *written,
                              const struct secure_param *was_read)
{
    static const uint64_t no_calls;

    for (size_t n = 0; under_way && n < under_way->count; n++) {
        uint32_t *error = &under_way->calls[n].error;

        if (!secure_copy_in(error, round, (uint8_t *)error - (uint8_t *)under_way, sizeof(*error)))
            return SECURE_ERROR_BAD_PARAMETERS;
    }
    if (!secure_copy_in(bare_bytes, was_read, 0, bare_bytes_of(ENIGMA_CALL_BARE_READ)))
        return SECURE_ERROR_BAD_PARAMETERS;
    fibre_switch(&kernel, &trustlet);

    const void *calls = under_way ? (const void *)under_way : &no_calls;
    size_t size =
        sizeof(no_calls) + (under_way ? under_way->count * sizeof(struct enigma_call) : 0);

    return secure_copy_out(round, 0, calls, size) &&
                   secure_copy_out(written, 0, bare_bytes, bare_bytes_of(ENIGMA_CALL_BARE_WRITE))
               ? SECURE_OK
               : SECURE_ERROR_SHORT_BUFFER;
}

static secure_result serve(const struct secure_param *asked, const struct secure_param *metadata)
{
    static _Alignas(16) uint8_t blocks[ENIGMA_CALL_BYTES];
    struct enigma_request request;

    if (!secure_copy_in(&request, asked, 0, sizeof(request)))
        return SECURE_ERROR_BAD_PARAMETERS;

    uint64_t size = (uint64_t)request.count * ENIGMA_BLOCK_BYTES;

    if (request.kind <= ENIGMA_WRITE_METADATA && size > sizeof(blocks))
        return SECURE_ERROR_BAD_PARAMETERS;
    if (request.kind == ENIGMA_WRITE_METADATA && !secure_copy_in(blocks, metadata, 0, size))
        return SECURE_ERROR_BAD_PARAMETERS;
    if (!(request.disk <= BARE_DISKS ? bare_serve : enigma_serve)(&request, blocks))
        return enigma_reads_data(&request) ? SECURE_ERROR_ACCESS_DENIED : SECURE_ERROR_BAD_STATE;
    if (request.kind == ENIGMA_READ_METADATA && !secure_copy_out(metadata, 0, blocks, size))
        return SECURE_ERROR_SHORT_BUFFER;
    return SECURE_OK;
}

static secure_result invoke(void *session, uint32_t command,
                            struct secure_param params[SECURE_PARAMS])
{
    if (!secure_params_are(params, SECURE_MEMORY_INOUT, SECURE_MEMORY_INOUT,
                           command == ENIGMA_REQUEST ? SECURE_NONE : SECURE_MEMORY_IN, SECURE_NONE))
        return SECURE_ERROR_BAD_PARAMETERS;
    switch (command) {
    case ENIGMA_REQUEST:
        return serve(&params[0], &params[1]);
    case ENIGMA_EXCHANGE:
        return owner == session ? exchange(&params[0], &params[1], &params[2])
                                : SECURE_ERROR_BAD_STATE;
    case ENIGMA_PLAY:
        return play(session, &params[0]);
    case ENIGMA_REPORT:
        params[0].size = report_size;
        return secure_copy_out(&params[0], 0, report, report_size) ? SECURE_OK
                                                                   : SECURE_ERROR_SHORT_BUFFER;
    default:
        return SECURE_ERROR_NOT_SUPPORTED;
    }
}

static secure_result open_session(void **session, struct secure_param params[SECURE_PARAMS])
{
    static uintptr_t opened;

    (void)params;
    *session = (void *)++opened;
    return SECURE_OK;
}

// If Linux's service dies, its calls fail until the trustlet has given up.
static void close_session(void *session)
{
    while (owner == session) {
        for (size_t n = 0; under_way && n < under_way->count; n++)
            under_way->calls[n].error = 1;
        fibre_switch(&kernel, &trustlet);
    }
}

SECURE_SERVICE(enigma, .uuid = ENIGMA_UUID, .open = open_session, .invoke = invoke,
               .close = close_session);
