/* SPDX-License-Identifier: Apache-2.0 */
/* A QPU's thread, which runs a shader for one batch of 16 invocations. */
#ifndef V3D_QPU_H
#define V3D_QPU_H

#include "instruction.h"
#include "tmu.h"

#define DECODED_INSTRUCTIONS 8192

struct v3d;

enum thread_state { THREAD_FREE, THREAD_RUNNING, THREAD_AT_BARRIER };

struct thread {
    lanes places[PLACE_STORED];
    lanes flag_a, flag_b;
    lanes live; /* the lanes that have an invocation */
    lanes product_top;
    struct tmu tmu;
    enum thread_state state;
    uint32_t index;
    uint32_t pc, uniforms, unifa;
    uint32_t branch_target;
    /* Instructions until a branch or a thread switch takes effect, or 0 if none is on its way. */
    uint8_t branch_in, switch_in;
    bool last_switch_done, ending, wants_barrier;
};

/* Instructions that have been decoded, by their address. */
struct decoded {
    uint64_t epoch; /* adding to it forgets them all */
    struct decoded_slot {
        uint64_t tag;
        struct instruction instruction;
    } slots[DECODED_INSTRUCTIONS];
};

/* Wipes all that earlier shaders left in it. */
void qpu_reset(struct thread *thread, uint32_t index);

/* The caller then sets the live lanes and the registers that tell them apart. */
void qpu_start(struct thread *thread, uint32_t code, uint32_t uniforms, bool single_segment);

void qpu_forget_code(struct decoded *decoded);

/* Until it ends, waits at a barrier, hangs or has run `most` instructions. Returns how many. */
unsigned int qpu_run(struct v3d *gpu, struct thread *thread, unsigned int most);

#endif
