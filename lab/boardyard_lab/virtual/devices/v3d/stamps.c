/* SPDX-License-Identifier: Apache-2.0 */
#include "stamps.h"

#include <stdatomic.h>

#define CLOCK_BYTES 64
#define RING_STAMPS (1u << 19)
#define RINGS_BEFORE_OURS 2 /* beside the cores': the heartbeat's and the radio's */
#define TAIL_NS 1000000

enum state { GATED, IDLE, ONE_QUEUE, MORE_QUEUES };

struct stamp {
    int64_t time_ns;
    uint16_t cycles, accesses; /* since the stamp before */
    uint32_t state;            /* from this stamp on */
};

struct ring {
    _Atomic uint64_t written;
    alignas(64) struct stamp stamps[RING_STAMPS];
};

void stamps_open(struct stamps *stamps, uint8_t *activity, size_t size, unsigned int cores)
{
    size_t offset = CLOCK_BYTES + ((size_t)cores + RINGS_BEFORE_OURS) * sizeof(struct ring);

    *stamps = (struct stamps){.gate_at_ns = STAMPS_NEVER};
    if (offset + sizeof(struct ring) <= size)
        stamps->ring = (struct ring *)(activity + offset);
}

static void append(struct stamps *stamps, int64_t time_ns, struct work work, enum state state)
{
    struct ring *ring = stamps->ring;

    stamps->state = state;
    if (!ring)
        return;
    uint64_t written = atomic_load_explicit(&ring->written, memory_order_relaxed);

    ring->stamps[written % RING_STAMPS] =
        (struct stamp){time_ns, (uint16_t)work.cycles, (uint16_t)work.accesses, state};
    atomic_store_explicit(&ring->written, written + 1, memory_order_release);
}

void stamps_note(struct stamps *stamps, const struct v3d *gpu, struct work work, int64_t now_ns)
{
    unsigned int running = v3d_queues_running(gpu);
    bool has_job = running || v3d_any_queue_hung(gpu);

    if (now_ns >= stamps->gate_at_ns)
        append(stamps, stamps->gate_at_ns, (struct work){0}, GATED);
    if (has_job || stamps->state == GATED)
        stamps->gate_at_ns = STAMPS_NEVER;
    else if (stamps->gate_at_ns == STAMPS_NEVER)
        stamps->gate_at_ns = now_ns + TAIL_NS;
    if (!has_job && stamps->state == GATED)
        return;

    enum state state = running > 1 ? MORE_QUEUES : running ? ONE_QUEUE : IDLE;

    if (state != stamps->state || work.cycles)
        append(stamps, now_ns, work, state);
}
