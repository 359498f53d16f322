// SPDX-License-Identifier: Apache-2.0
// GPURip's replayer. Load a recording, init, then begin and replay for each input, and clean up.
#pragma once

#include "nano.h"
#include "trimming.h"
#include "verifier.h"

#define REPLAYER_ATTEMPTS 6
#define NO_JOB UINT32_MAX

enum replay_status {
    REPLAY_DONE,
    // After these four, call replayer_replay again.
    REPLAY_RUNNING,
    REPLAY_DIVERGED,
    REPLAY_PREEMPTED,
    REPLAY_RESUMED,
    REPLAY_GAVE_UP, // See `divergence`
    REPLAY_NO_GPU,  // It could not be had again after a preemption. See `trouble`
};

struct divergence {
    const char *cause;
    uint32_t event, job, expected, found;
};

// How far a replay has come. With the mapped memory, this is a checkpoint.
struct position {
    uint32_t event, jobs, mappings;
    uint32_t
        running[PORT_BRIDGE]; // The interrupts that started jobs have yet to be acknowledged by
    uint64_t written;         // A bit for each of `settings`
    uint32_t settings[LEGAL_REGISTERS];
    struct space space;
};

// Of an event that takes more than one turn.
struct wait {
    uint64_t began_us, next_look_us;
    uint32_t progress, idle_looks;
    bool has_begun, has_paused;
};

struct inference {
    const uint8_t *inputs;
    uint8_t *outputs;
    uint32_t preempt_job, preempt_after_us; // Has the port's timer preempt that job, or NO_JOB
};

struct replayer {
    struct verified verified;
    struct refusal refusal;
    const char *trouble;

    struct nano nano;
    bool has_gpu, is_gpu_used;
    struct inference inference;
    struct position at;
    struct wait wait;
    struct trimming trimming;
    uint64_t first_job_us; // When the first job since loading was ready, or 0

    struct divergence divergence;
    uint32_t divergences, added_delay_us;

    struct {
        uint32_t event, job;
        uint64_t release_us;
        bool is_mid_job;
    } preemption;

    uint32_t checkpoint_jobs;
    bool has_checkpoint;
    struct checkpoint {
        struct position at;
        uint8_t pool[];
    } * checkpoint;
};

// Verifies a recording, whose bytes must stay as they are until the clean-up, and does not touch
// the GPU. If it is false, see `refusal`. With `checkpoint_jobs` of 0 there are no checkpoints.
bool replayer_load(struct replayer *replayer, const void *bytes, size_t size, const uint8_t *key,
                   uint64_t cap_bytes, uint32_t checkpoint_jobs);
// Takes the GPU and all the memory that the recording needs, and resets it. Or else see `trouble`.
bool replayer_init(struct replayer *replayer);
// Resets the GPU and gives everything up, at any point after a load, good or bad.
void replayer_cleanup(struct replayer *replayer);

// The buffers are `verified.input_bytes` and `.output_bytes` long, and are in use until the end.
void replayer_begin(struct replayer *replayer, struct inference inference);
// Goes on until there is something to tell, or for about a tenth of a second. After
// REPLAY_PREEMPTED the GPU is free for others, and the next call takes it again.
enum replay_status replayer_replay(struct replayer *replayer);
