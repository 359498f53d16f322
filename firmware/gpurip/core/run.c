// SPDX-License-Identifier: Apache-2.0
#include "run.h"

#include "report.h"

#define LONGEST_SLEEP_US 100000

enum run_status run_refuse(const char *reason, const char *why, uint64_t first, uint64_t second)
{
    report_refusal(NULL, &(struct refusal){reason, why, {first, second}, NO_EVENT});
    return RUN_BAD_INPUT;
}

enum run_status run_load(struct run *run, const void *bytes, size_t size, const uint8_t *key,
                         const struct gpurip_options *options, uint64_t started_us)
{
    struct replayer *replayer = &run->replayer;

    run->options = *options;
    run->started_us = started_us;
    run->inferences = run->finished = run->has_told_startup = 0;
    if (!replayer_load(replayer, bytes, size, key, options->cap_bytes, options->checkpoint_jobs)) {
        report_refusal(&replayer->verified.recording, &replayer->refusal);
        return RUN_BAD_INPUT;
    }
    report_findings(&replayer->verified);
    return RUN_OK;
}

// The first that is planned for this inference, or NULL.
static const struct gpurip_preemption *preemption_of(const struct run *run, uint64_t inference)
{
    for (uint32_t i = 0; i < run->options.preemption_count; i++)
        if (run->options.preemptions[i].inference == inference)
            return &run->options.preemptions[i];
    return NULL;
}

static enum run_status check_preemptions(const struct run *run, uint64_t inferences)
{
    uint32_t jobs = run->replayer.verified.jobs;

    if (run->options.preemption_count > GPURIP_PREEMPTIONS_MAX)
        return run_refuse("options", "Ask for at most %lu preemptions.", GPURIP_PREEMPTIONS_MAX, 0);
    for (uint32_t i = 0; i < run->options.preemption_count; i++) {
        const struct gpurip_preemption *each = &run->options.preemptions[i];

        if (each->inference >= inferences || each->job >= jobs)
            return run_refuse("options", "Preempt one of the %lu inferences and %lu jobs, from 0.",
                              inferences, jobs);
        if (each != preemption_of(run, each->inference))
            return run_refuse("options", "Preempt inference %lu only once.", each->inference, 0);
    }
    return RUN_OK;
}

enum run_status run_fail_without_gpu(const char *trouble)
{
    report("failed reason=gpu message=%s\n", trouble);
    return RUN_FAILED;
}

enum run_status run_start(struct run *run, uint64_t input_bytes)
{
    uint64_t each_bytes = run->replayer.verified.input_bytes;

    if (!input_bytes || input_bytes % each_bytes)
        return run_refuse("inputs", "The inputs are %lu bytes. Give one or more of %lu bytes each.",
                          input_bytes, each_bytes);
    if (check_preemptions(run, input_bytes / each_bytes) != RUN_OK)
        return RUN_BAD_INPUT;
    if (!replayer_init(&run->replayer))
        return run_fail_without_gpu(run->replayer.trouble);
    run->inferences = input_bytes / each_bytes;
    return RUN_OK;
}

void run_begin(struct run *run, const void *inputs, void *outputs)
{
    const struct gpurip_preemption *planned = preemption_of(run, run->finished);

    run->began_us = port_now_us();
    run->preemptions = run->resume_us = 0;
    replayer_begin(&run->replayer,
                   (struct inference){inputs, outputs, planned ? planned->job : NO_JOB,
                                      planned ? planned->after_us : 0});
}

static void report_divergence(const struct run *run, bool is_retried)
{
    const struct replayer *replayer = &run->replayer;
    const struct divergence *divergence = &replayer->divergence;

    report("divergence inference=%lu attempt=%u job=%u", run->finished, replayer->divergences - 1,
           divergence->job);
    report_event(&replayer->verified.recording, divergence->event);
    report(" cause=%s expected=0x%x found=0x%x delay_us=%u\n", divergence->cause,
           divergence->expected, divergence->found, is_retried ? replayer->added_delay_us : 0);
}

static enum run_status report_status(struct run *run, enum replay_status status, uint64_t now_us)
{
    const struct replayer *replayer = &run->replayer;

    switch (status) {
    case REPLAY_DONE:
        report("inference index=%lu us=%lu divergences=%u preemptions=%u\n", run->finished++,
               now_us - run->began_us, replayer->divergences, run->preemptions);
        return RUN_OK;
    case REPLAY_DIVERGED:
        report_divergence(run, true);
        return RUN_UNFINISHED;
    case REPLAY_PREEMPTED:
        run->preemptions++;
        run->resume_us = now_us + run->options.pause_us;
        report("preemption inference=%lu job=%u event=%u mid_job=%u release_us=%lu\n",
               run->finished, replayer->preemption.job, replayer->preemption.event,
               replayer->preemption.is_mid_job, replayer->preemption.release_us);
        return RUN_UNFINISHED;
    case REPLAY_RESUMED:
        report("resume inference=%lu job=%u event=%u checkpoint=%u\n", run->finished,
               replayer->at.jobs, replayer->at.event, replayer->has_checkpoint);
        return RUN_UNFINISHED;
    case REPLAY_GAVE_UP:
        report_divergence(run, false);
        report("failed reason=diverged");
        report_event(&replayer->verified.recording, replayer->divergence.event);
        report(" message=The GPU diverged from the recording in all of %u attempts.\n",
               replayer->divergences);
        return RUN_FAILED;
    case REPLAY_NO_GPU:
        return run_fail_without_gpu(run->replayer.trouble);
    default:
        return RUN_UNFINISHED;
    }
}

// Whoever asks for the GPU meanwhile has it already.
static bool is_pausing(const struct run *run)
{
    uint64_t now_us = port_now_us();

    if (now_us >= run->resume_us)
        return false;
    port_sleep(run->resume_us - now_us < LONGEST_SLEEP_US ? run->resume_us
                                                          : now_us + LONGEST_SLEEP_US);
    port_take_preemption();
    return true;
}

enum run_status run_go_on(struct run *run)
{
    enum replay_status status;
    uint64_t now_us, ready_us;

    if (is_pausing(run))
        return RUN_UNFINISHED;
    status = replayer_replay(&run->replayer);
    now_us = port_now_us();
    ready_us = run->replayer.first_job_us;
    if (!run->has_told_startup && (ready_us || status == REPLAY_DONE)) {
        run->has_told_startup = true;
        report("startup us=%lu\n", (ready_us ? ready_us : now_us) - run->started_us);
    }
    return report_status(run, status, now_us);
}

void run_end(struct run *run)
{
    replayer_cleanup(&run->replayer);
    if (run->inferences)
        report("memory cpu_bytes=%lu gpu_bytes=%lu\n", port_peak_cpu_bytes(),
               run->replayer.verified.mapped_bytes + NANO_OWN_BYTES);
}
