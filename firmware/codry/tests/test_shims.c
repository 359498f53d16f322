// SPDX-License-Identifier: Apache-2.0
// A small driver, which does what v3d's does, against both shims.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "../cloud/buffers.h"
#include "../cloud/commits.h"
#include "../cloud/driver_shim.h"
#include "../cloud/history.h"
#include "fake_gpu.h"
#include "mock_world.h"

#define JOBS 5
#define CODE_AT 0x20000
#define DATA_AT 0x40000
#define PAGE_WORDS 1024

static uint32_t code[PAGE_WORDS], data[2 * PAGE_WORDS];
static uint32_t strays_at_job = JOBS; // a restarted driver gives this one another addend
static char *log_bytes;
static size_t log_size;

#define ASK(kind, bank, offset, value) ask(kind, bank, offset, value, __LINE__)

static uint32_t ask(uint32_t kind, uint32_t bank, uint32_t offset, uint32_t value, uint32_t line)
{
    const struct codry_site site = {"driver.c", "drive", line, kind == CODRY_ACKNOWLEDGE};

    return commits_are_astray()
               ? 0
               : driver_shim_serve(&(struct codry_request){kind, bank, offset, value, site});
}

static void name_buffer(uint32_t address, uint32_t *words, size_t size)
{
    mock.next_buffer = words;
    ASK(CODRY_USES, 0, address, size);
}

static void flush_tlb(void)
{
    ASK(CODRY_SET_BITS, CODRY_HUB, 0x1200, 4);
    if (ASK(CODRY_WAIT_CLEAR, CODRY_HUB, 0x1200, 0x80))
        ASK(CODRY_WRITE, CODRY_HUB, 0x100, 0xbad);
}

static void run_job(uint32_t job, bool is_restarted)
{
    const struct uniforms uniforms = {DATA_AT, DATA_AT + 4096, job};

    memset(code, 0, sizeof(code));
    memcpy(code, &uniforms, sizeof(uniforms));
    flush_tlb();
    name_buffer(CODE_AT, code, sizeof(code));
    name_buffer(DATA_AT, data, sizeof(data));
    ASK(CODRY_WRITE, CODRY_CORE, CSD_CFG1, 1 + job + (is_restarted && job == strays_at_job));
    ASK(CODRY_WRITE, CODRY_CORE, CSD_CFG6, CODE_AT);
    ASK(CODRY_WRITE, CODRY_CORE, CSD_CFG0, 1);
    if (ASK(CODRY_ACKNOWLEDGE, CODRY_CORE, 0x50, 0x58) != 0x80)
        ASK(CODRY_WRITE, CODRY_CORE, 0x100, 0xbad);
    ASK(CODRY_DONE, 0, 0, 0);
    ASK(CODRY_FREED, 0, CODE_AT, 0);
}

static void drive(bool is_restarted)
{
    memset(data, 0, sizeof(data));
    for (uint32_t n = 0; n < 100; n++)
        data[n] = 0x30000000 + n;
    ASK(CODRY_WRITE, CODRY_HUB, 0x104, ASK(CODRY_READ, CODRY_HUB, 0x0c, 0));
    for (uint32_t job = 0; job < JOBS; job++)
        run_job(job, is_restarted);
    if (!commits_are_astray())
        driver_shim_end();
}

// Returns the hash of the writes that the GPU has seen.
static uint64_t record(enum variant variant, uint32_t injection_count, const uint32_t *injections)
{
    struct commit_options options = {
        variant == VARIANT_SPECULATION, variant == VARIANT_NAIVE, {0}, injection_count};
    unsigned starts = 0;

    for (uint32_t n = 0; n < injection_count; n++)
        options.injections[n] = injections[n];
    mock_reset();
    commits_start(&options);
    do {
        free(log_bytes);

        FILE *log = open_memstream(&log_bytes, &log_size);

        commits_rewind();
        driver_shim_start(variant, log);
        drive(starts++);
        fclose(log);
    } while (commits_are_astray());
    assert(mock.client.has_ended && !fake.is_held && driver_tally.jobs == JOBS);
    assert(starts == 1 + commit_tally.mispredictions);
    return mock.writes_before_the_last_reset;
}

static void every_variant_makes_the_same_writes_in_fewer_round_trips(void)
{
    uint64_t writes = record(VARIANT_NAIVE, 0, NULL), sync_bytes = commit_tally.sync_bytes;

    assert(commit_tally.round_trips == 2 + JOBS * 8 + 1 && mock.has_sent_a_placeholder);
    // Each job's page of uniforms goes down, and its page of results comes up.
    assert(sync_bytes > 2 * JOBS * 4096);
    assert(record(VARIANT_METASTATE, 0, NULL) == writes && !mock.has_sent_a_placeholder);
    assert(commit_tally.round_trips == 2 + JOBS * 8 + 1 && commit_tally.sync_bytes < 400);
    assert(record(VARIANT_DEFERRAL, 0, NULL) == writes);
    assert(commit_tally.round_trips == 1 + JOBS * 3 + 1);
    assert(data[1024 + 3] == ADDRESS_TAG(DATA_AT + 4096 + 12));
}

static void only_three_like_commits_make_a_prediction(void)
{
    // The first flush has the probe's write before it, so it too is made once in a recording.
    static const uint64_t waits_besides_jobs[] = {1 + 1 + 3 + 3, 2, 2, 0};
    uint64_t writes = record(VARIANT_DEFERRAL, 0, NULL);

    history_read(NULL);
    for (size_t earlier = 0; earlier <= 3; earlier++) {
        assert(record(VARIANT_SPECULATION, 0, NULL) == writes && !commit_tally.mispredictions);
        assert(commit_tally.round_trips == waits_besides_jobs[earlier] + JOBS + 1);
    }
}

static void any_wrong_values_are_rolled_back_without_a_trace(void)
{
    uint64_t writes = record(VARIANT_SPECULATION, 0, NULL), speculated = commit_tally.speculated;
    size_t clean_size = log_size;

    for (uint32_t first = 0; first < speculated; first++) {
        assert(record(VARIANT_SPECULATION, 1, &first) == writes && log_size == clean_size);
        assert(commit_tally.injected == 1 && commit_tally.mispredictions == 1);
        assert(commit_tally.replayed > first);
        for (uint32_t second = first + 1; second < speculated; second++)
            assert(record(VARIANT_SPECULATION, 2, (uint32_t[]){first, second}) == writes &&
                   commit_tally.mispredictions == commit_tally.injected);
    }
}

static void a_restarted_driver_that_does_otherwise_is_recorded_as_it_does(void)
{
    uint64_t usual = record(VARIANT_SPECULATION, 0, NULL);

    strays_at_job = 1;

    uint64_t late = record(VARIANT_SPECULATION, 1, &(uint32_t){8});

    assert(late != usual && late == record(VARIANT_SPECULATION, 1, &(uint32_t){0}));
}

static void a_history_is_read_back_whole_or_not_at_all(void)
{
    uint32_t results[MOST_OPS] = {7};
    FILE *file = tmpfile();

    for (int times = 0; times < 3; times++)
        history_learn(1, results);
    history_write(file);
    rewind(file);
    assert(history_read(file) && history_predict(1, results) && results[0] == 7);
    history_learn(1, (uint32_t[MOST_OPS]){8});
    assert(!history_predict(1, results));
    fputc(0, file);
    rewind(file);
    assert(!history_read(file) && !history_predict(1, results));
    fclose(file);
}

int main(void)
{
    every_variant_makes_the_same_writes_in_fewer_round_trips();
    only_three_like_commits_make_a_prediction();
    any_wrong_values_are_rolled_back_without_a_trace();
    a_restarted_driver_that_does_otherwise_is_recorded_as_it_does();
    a_history_is_read_back_whole_or_not_at_all();
}
