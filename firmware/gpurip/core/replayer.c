// SPDX-License-Identifier: Apache-2.0
// Sees an inference through its divergences and preemptions.
#include "replayer.h"

#include <string.h>

#include "checkpoint.h"
#include "interpreter.h"

#define SLICE_US 100000
#define FIRST_ADDED_DELAY_US 1000
#define ADDED_DELAY_GROWTH 4

static void *allocate(struct replayer *replayer, size_t size)
{
    void *memory = port_alloc(size);

    if (!memory)
        replayer->refusal =
            (struct refusal){"memory", "There is no room for %lu more bytes.", {size}, NO_EVENT};
    return memory;
}

bool replayer_load(struct replayer *replayer, const void *bytes, size_t size, const uint8_t *key,
                   uint64_t cap_bytes, uint32_t checkpoint_jobs)
{
    const struct verified *verified = &replayer->verified;
    size_t notes_bytes;

    memset(replayer, 0, sizeof(*replayer));
    if (!verifier_accepts(bytes, size, key, cap_bytes, &replayer->at.space, &replayer->verified,
                          &replayer->refusal))
        return false;
    replayer->at.space.count = 0;
    notes_bytes = verified->mappings * sizeof(*replayer->trimming.used_pages);
    if (!(replayer->trimming.used_pages = allocate(replayer, notes_bytes)))
        return false;
    memset(replayer->trimming.used_pages, 0, notes_bytes);
    replayer->checkpoint_jobs = checkpoint_jobs;
    if (checkpoint_jobs)
        replayer->checkpoint =
            allocate(replayer, sizeof(struct checkpoint) + verified->mapped_bytes);
    return !checkpoint_jobs || replayer->checkpoint;
}

bool replayer_init(struct replayer *replayer)
{
    replayer->trouble = nano_acquire(&replayer->nano, replayer->verified.mapped_bytes);
    replayer->has_gpu = !replayer->trouble;
    replayer->is_gpu_used = false;
    return replayer->has_gpu;
}

static void release(struct replayer *replayer)
{
    if (replayer->has_gpu)
        nano_release(&replayer->nano);
    replayer->has_gpu = false;
}

void replayer_cleanup(struct replayer *replayer)
{
    port_preempt_at(PORT_NEVER);
    release(replayer);
    port_free(replayer->checkpoint);
    port_free(replayer->trimming.used_pages);
    replayer->checkpoint = NULL;
    replayer->trimming.used_pages = NULL;
}

static void go_to_start(struct replayer *replayer)
{
    memset(&replayer->at, 0, offsetof(struct position, space.mappings));
    replayer->wait = (struct wait){0};
    replayer->has_checkpoint = false;
}

void replayer_begin(struct replayer *replayer, struct inference inference)
{
    bool was_abandoned = replayer->at.space.count;

    if (replayer->has_gpu && was_abandoned)
        nano_rebuild(&replayer->nano);
    else if (replayer->has_gpu && replayer->is_gpu_used)
        nano_restart(&replayer->nano);
    replayer->inference = inference;
    replayer->divergences = replayer->added_delay_us = 0;
    memset(inference.outputs, 0, replayer->verified.output_bytes);
    go_to_start(replayer);
}

// Starts over, since a checkpoint may hold what went wrong. The first retry adds no delay.
static enum replay_status recover(struct replayer *replayer, enum turn turn)
{
    nano_rebuild(&replayer->nano);
    go_to_start(replayer);
    if (turn == TURN_OUTGREW) {
        replayer->trimming.stage = TRIMMING_IS_OFF;
        return REPLAY_RUNNING;
    }
    if (++replayer->divergences == REPLAYER_ATTEMPTS) {
        port_preempt_at(PORT_NEVER);
        return REPLAY_GAVE_UP;
    }
    replayer->added_delay_us = replayer->divergences == 2
                                   ? FIRST_ADDED_DELAY_US
                                   : replayer->added_delay_us * ADDED_DELAY_GROWTH;
    return REPLAY_DIVERGED;
}

static bool is_in_mid_job(const struct position *at)
{
    for (enum port_bank bank = PORT_HUB; bank <= PORT_CORE; bank++)
        if (at->running[bank] && at->running[bank] & ~port_read(bank, INT_STS))
            return true;
    return false;
}

static enum replay_status give_way(struct replayer *replayer)
{
    uint64_t began_us = port_now_us();

    replayer->preemption.is_mid_job = is_in_mid_job(&replayer->at);
    release(replayer);
    replayer->preemption.release_us = port_now_us() - began_us;
    replayer->preemption.event = replayer->at.event;
    replayer->preemption.job = replayer->at.jobs ? replayer->at.jobs - 1 : 0;
    return REPLAY_PREEMPTED;
}

static enum replay_status resume(struct replayer *replayer)
{
    if (!replayer_init(replayer))
        return REPLAY_NO_GPU;
    replayer->wait = (struct wait){0};
    if (replayer->has_checkpoint)
        checkpoint_restore(replayer);
    else
        go_to_start(replayer);
    return REPLAY_RESUMED;
}

enum replay_status replayer_replay(struct replayer *replayer)
{
    uint64_t slice_end_us = port_now_us() + SLICE_US;
    struct recording_event event;
    enum turn turn;

    if (!replayer->has_gpu)
        return resume(replayer);
    replayer->is_gpu_used = true;
    while (recording_get_event(&replayer->verified.recording, replayer->at.event, &event)) {
        if (port_take_preemption())
            return give_way(replayer);
        turn = is_replayed(&event) ? interpreter_perform(replayer, &event) : TURN_DONE;
        if (turn == TURN_DIVERGED || turn == TURN_OUTGREW)
            return recover(replayer, turn);
        if (turn == TURN_DONE) {
            replayer->at.event++;
            replayer->wait = (struct wait){0};
        }
        if (port_now_us() >= slice_end_us)
            return REPLAY_RUNNING;
    }
    if ((turn = interpreter_finish(replayer)) != TURN_DONE)
        return recover(replayer, turn);
    if (replayer->trimming.stage == TRIMMING_LEARNS)
        replayer->trimming.stage = TRIMMING_IS_ON;
    port_preempt_at(PORT_NEVER);
    return REPLAY_DONE;
}
