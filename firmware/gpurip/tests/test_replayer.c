// SPDX-License-Identifier: Apache-2.0
// Given a file's name, it writes the specimen there, for the fuzzer to start from.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "specimen.h"

#define SPARE_AT 0x80000
#define SPARE_BYTES 0x40000
#define INPUT_BYTES (4 * JOB_WORDS)

static struct run run;
static struct gpurip_options options;

static void start(void)
{
    specimen_start();
    options = (struct gpurip_options){.cap_bytes = MAPPED_BYTES, .pause_us = 5000};
}

static enum run_status load_and_start(uint64_t input_bytes)
{
    size_t size;
    const uint8_t *file = specimen_file(0, &size);

    assert(run_load(&run, file, size, trusted_key(), &options, 0) == RUN_OK);
    return run_start(&run, input_bytes);
}

// Checks the output of each that ends well. `meanwhile` runs between the calls.
static enum run_status infer(unsigned inferences, void (*meanwhile)(void))
{
    enum run_status status = load_and_start(inferences * INPUT_BYTES);

    while (status == RUN_OK && inferences--) {
        struct output output, expected;
        uint32_t input[JOB_WORDS];

        for (int i = 0; i < JOB_WORDS; i++)
            input[i] = rand();
        specimen_expect(input, &expected);
        run_begin(&run, input, &output);
        while ((status = run_go_on(&run)) == RUN_UNFINISHED)
            if (meanwhile)
                meanwhile();
        assert(status != RUN_OK || !memcmp(&output, &expected, sizeof(output)));
    }
    run_end(&run);
    assert(!fake.is_held && !fake.allocations);
    return status;
}

static unsigned count(const char *words)
{
    unsigned times = 0;

    for (const char *rest = fake.report; (rest = strstr(rest, words)); rest++)
        times++;
    return times;
}

static void expect(const char *words)
{
    if (count(words) != 1)
        fprintf(stderr, "Wanted once: %s\nFound: %s\n", words, fake.report);
    assert(count(words) == 1);
}

static void inject(enum fault fault, uint32_t job, uint32_t times)
{
    start();
    fake.fault = fault;
    fake.faulty_job = job;
    fake.faults_left = times;
}

static void plan_preemption(uint32_t inference, uint32_t job, uint32_t after_us)
{
    options.preemptions[options.preemption_count++] =
        (struct gpurip_preemption){inference, job, after_us};
}

static void test_clean_run(void)
{
    start();
    assert(infer(5, NULL) == RUN_OK);
    assert(count(" divergences=0 preemptions=0\n") == 5 && fake.jobs_started == 5 * SPECIMEN_JOBS);
    assert(fake.acquisitions == 1 && fake.resets == 5 + 1);
    expect("\nstartup us=");
    expect("\nmemory cpu_bytes=1234 gpu_bytes=4218880\n");
}

static void test_one_retry_overcomes_a_passing_fault(void)
{
    static const struct {
        enum fault fault;
        const char *line;
    } cases[] = {
        {LOSE_INTERRUPT,
         "job=1 event=19 source=v3d_irq.c:42 cause=interrupt expected=0x80 found=0x80"},
        {HANG, "job=1 event=19 source=v3d_irq.c:42 cause=interrupt expected=0x80 found=0x0"},
        {RUN_FOR_EVER, "job=1 event=19 source=v3d_irq.c:42 cause=interrupt"},
        {WRONG_STATUS, "job=1 event=20 source=v3d_irq.c:42 cause=read expected=0x80 found=0x84"},
        {STICK_CACHE, "job=1 event=23 source=v3d_irq.c:42 cause=poll expected=0x0 found=0x1"},
        {INVALIDATE_ENTRY, "job=1 event=19 source=v3d_irq.c:42 cause=mmu expected=0x0 found=0x10"},
    };

    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
        inject(cases[i].fault, 1, 1);
        assert(infer(2, NULL) == RUN_OK);
        expect(cases[i].line);
        expect(" delay_us=0\n");
        expect(" divergences=1 ");
        expect(" divergences=0 ");
    }
}

static void test_a_wrong_page_is_noticed_without_a_fault(void)
{
    for (uint32_t job = 0; job < SPECIMEN_JOBS; job += 2) {
        inject(MISDIRECT_ENTRY, job, 1);
        assert(infer(1, NULL) == RUN_OK);
        expect("cause=page-table");
    }
    // Resuming mends the page table, so the spoilt memory must not get into a checkpoint.
    inject(MISDIRECT_ENTRY, 0, 1);
    options.checkpoint_jobs = 1;
    plan_preemption(0, 1, 10);
    assert(infer(1, NULL) == RUN_OK);
    expect("cause=page-table");
}

static void test_a_read_only_mapping_is_so(void)
{
    start();
    specimen_event(RECORDING_MAP, 3)->value = RECORDING_MAY_READ;
    assert(infer(1, NULL) == RUN_FAILED && count("cause=mmu expected=0x0 found=0x20"));
}

static void test_the_watchdog_goes_by_progress(void)
{
    inject(LOSE_INTERRUPT, 0, 1);
    assert(infer(1, NULL) == RUN_OK && fake.now_us > 500000 && fake.now_us < 700000);

    start();
    fake.job_us = 30000000;
    assert(infer(1, NULL) == RUN_OK && !count("divergence "));

    start();
    fake.stall_us = 5000000;
    assert(infer(1, NULL) == RUN_OK && !count("divergence "));
}

static void test_delays_overcome_a_slow_gpu(void)
{
    start();
    specimen_event(RECORDING_POLL, 0)->kind = RECORDING_READ;
    fake.settling_us = 10000;
    assert(infer(1, NULL) == RUN_OK);
    expect(" delay_us=0\n");
    expect(" delay_us=1000\n");
    expect(" delay_us=4000\n");
    expect(" divergences=3 ");
}

static void test_it_gives_up_in_the_end(void)
{
    inject(WRONG_STATUS, 2, 100);
    assert(infer(2, NULL) == RUN_FAILED);
    assert(count("\ndivergence inference=0 ") == REPLAYER_ATTEMPTS && !count("\ninference "));
    expect("\nfailed reason=diverged event=29 source=v3d_irq.c:42 message=");
}

static void check_gpu_is_free_while_preempted(void)
{
    assert(fake.is_held == (count("\npreemption ") == count("\nresume ")));
}

static void test_preemption_in_mid_job(void)
{
    static const struct {
        uint32_t checkpoint_jobs, job, jobs_again;
        const char *line;
    } cases[] = {
        {0, 2, 3, "\nresume inference=1 job=0 event=0 checkpoint=0\n"},
        {1, 0, 1, "\nresume inference=1 job=0 event=0 checkpoint=0\n"},
        {1, 1, 1, "\nresume inference=1 job=1 event=18 checkpoint=1\n"},
        {2, 1, 2, "\nresume inference=1 job=0 event=0 checkpoint=0\n"},
        {2, 2, 1, "\nresume inference=1 job=2 event=27 checkpoint=1\n"},
    };

    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
        start();
        fake.job_us = 1000000;
        options.checkpoint_jobs = cases[i].checkpoint_jobs;
        plan_preemption(1, cases[i].job, 300);
        assert(infer(3, check_gpu_is_free_while_preempted) == RUN_OK);
        expect(cases[i].line);
        expect(" mid_job=1 ");
        expect(" divergences=0 preemptions=1\n");
        assert(fake.jobs_started == 3 * SPECIMEN_JOBS + cases[i].jobs_again);
        // It did not wait for the job to end.
        assert(fake.now_us < (fake.jobs_started - 0.9) * fake.job_us);
    }
}

static void preempt_again(void)
{
    if (fake.is_held && count("\npreemption ") < 4)
        port_preempt_at(fake.now_us + 1 + rand() % 4000);
}

static void test_preemptions_at_any_time_among_faults(void)
{
    unsigned preemptions = 0;

    for (int round = 0; round < 100; round++) {
        inject(rand() % 2 ? INVALIDATE_ENTRY : WRONG_STATUS, rand() % SPECIMEN_JOBS, rand() % 3);
        options.checkpoint_jobs = rand() % 3;
        port_preempt_at(rand() % 4000);
        assert(infer(2, preempt_again) == RUN_OK);
        preemptions += count("\npreemption ");
    }
    assert(preemptions > 200);
}

static void add_spare_pages(void)
{
    options.cap_bytes = 1 << 20;
    *specimen_event(RECORDING_PAGE_TABLE, 0) = (struct recording_event){
        .kind = RECORDING_MAP, .address = SPARE_AT, .value = 3, .extent = SPARE_BYTES};
    fake.spare_address = SPARE_AT + SPARE_BYTES - 4;
}

static void write_spare_from_now_on(void)
{
    fake.faults_left = 100;
}

static void test_trimming(void)
{
    // Read but never written
    start();
    add_spare_pages();
    options.checkpoint_jobs = 1;
    plan_preemption(1, 1, 10);
    assert(infer(3, NULL) == RUN_OK && fake.jobs_started == 3 * SPECIMEN_JOBS + 1);

    // Written from the first inference on
    inject(WRITE_SPARE, 2, 100);
    add_spare_pages();
    assert(infer(3, NULL) == RUN_OK && fake.jobs_started == 3 * SPECIMEN_JOBS);

    // Written only later, which costs one inference, once. The preemption is only a cue.
    inject(WRITE_SPARE, 2, 0);
    add_spare_pages();
    plan_preemption(1, 0, 10);
    assert(infer(4, write_spare_from_now_on) == RUN_OK && !count("divergence "));
    assert(fake.jobs_started == (4 + 1) * SPECIMEN_JOBS + 1);

    // Zeros that the CPU copies out
    start();
    add_spare_pages();
    specimen_event(RECORDING_COPY_OUT, 1)->address = SPARE_AT + SPARE_BYTES / 2;
    plan_preemption(1, 0, 10);
    assert(infer(2, NULL) == RUN_OK);
}

static void take_gpu(void)
{
    fake.is_taken = true;
}

static void test_without_a_gpu(void)
{
    start();
    take_gpu();
    assert(infer(1, NULL) == RUN_FAILED && !fake.accesses);
    expect("\nfailed reason=gpu message=Taken.\n");

    start();
    plan_preemption(0, 0, 0);
    assert(infer(1, take_gpu) == RUN_FAILED);
    expect("\nfailed reason=gpu message=Taken.\n");
}

static void expect_bad_start(uint64_t input_bytes, const char *line)
{
    assert(load_and_start(input_bytes) == RUN_BAD_INPUT);
    run_end(&run);
    assert(!fake.acquisitions && !count("memory "));
    expect(line);
    start();
}

static void test_bad_inputs_and_options(void)
{
    start();
    expect_bad_start(0, "\nrefused reason=inputs ");
    expect_bad_start(INPUT_BYTES + 1, "\nrefused reason=inputs ");
    plan_preemption(1, 0, 0);
    expect_bad_start(INPUT_BYTES, "\nrefused reason=options ");
    plan_preemption(0, SPECIMEN_JOBS, 0);
    expect_bad_start(INPUT_BYTES, "\nrefused reason=options ");
    plan_preemption(0, 0, 0);
    plan_preemption(0, 1, 0);
    expect_bad_start(INPUT_BYTES, "\nrefused reason=options ");
    options.preemption_count = UINT32_MAX;
    expect_bad_start(INPUT_BYTES, "\nrefused reason=options ");
}

static int write_specimen(const char *path)
{
    FILE *file = fopen(path, "wb");
    const uint8_t *bytes;
    size_t size;

    start();
    bytes = specimen_file(0, &size);
    return !file || fwrite(bytes, 1, size, file) != size || fclose(file);
}

int main(int argument_count, char **arguments)
{
    if (argument_count > 1)
        return write_specimen(arguments[1]);
    srand(1);
    test_clean_run();
    test_one_retry_overcomes_a_passing_fault();
    test_a_wrong_page_is_noticed_without_a_fault();
    test_a_read_only_mapping_is_so();
    test_the_watchdog_goes_by_progress();
    test_delays_overcome_a_slow_gpu();
    test_it_gives_up_in_the_end();
    test_preemption_in_mid_job();
    test_preemptions_at_any_time_among_faults();
    test_trimming();
    test_without_a_gpu();
    test_bad_inputs_and_options();
    return 0;
}
