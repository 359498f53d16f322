/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Translates A32 to Thumb-2, a block at a time, into a cache whose blocks it chains.
 *
 * Between two guest instructions no state is in flight, so translated code can be entered,
 * interrupted or given up at the start of any of them.
 */
#ifndef TRANSLATOR_H
#define TRANSLATOR_H

#include <stdbool.h>
#include <stdint.h>

#include "ark_abi.h"

/* The baseline keeps the guest's registers in an ark_frame, and this register points to it. */
#define BASELINE_FRAME_REGISTER 11

/* What a trap asks for. Below TRAP_NO_RULE it links, and is the halfwords back to its branch. */
enum { TRAP_NO_RULE = 0x8000, TRAP_SERVICE /* plus an ark_service */ };

/* In `borrowed`: above the borrowed registers lies one more word. */
#define BORROWED_JUMP_SLOT (1u << 15)

/* Where a guest instruction's code starts. It ends at the next place. */
struct place {
    uint32_t guest, host;
    uint16_t borrowed;     /* registers that an amendment keeps under the guest's SP meanwhile */
    uint16_t give_back_at; /* the bytes from `host` to where it pops them */
};

/* All that translated code depends on. After a change, call translator_flush. */
struct surroundings {
    enum ark_mode mode;
    const uint32_t *text;
    uint32_t text_start, text_end;
    uint32_t cache_type, cpsr;
    uint32_t current_task_at, counter_at;
    uint32_t dispatch_at; /* pops a guest address, and goes to its translation */
};

struct translator {
    struct surroundings surroundings;

    uint16_t *code;
    uint32_t code_at; /* as the M3 addresses it */
    uint32_t code_halfwords, code_room;
    struct place *places; /* in the order of `host` */
    uint32_t place_count, place_room;
    uint32_t *index; /* twice place_room slots, which is a power of two */

    uint32_t identities, amendments;
};

/* Forgets all code, and then binds the hooks. */
void translator_flush(struct translator *translator, const struct ark_hook *hooks, unsigned count);

bool translator_can_fetch(const struct translator *translator, uint32_t guest);

/* The code for an address that can be fetched, translated first if need be. 0 if the cache is full.
 */
uint32_t translator_enter(struct translator *translator, uint32_t guest);

/* It still has room for a long way, so that there is time to stop at a good moment. */
bool translator_is_nearly_full(const struct translator *translator);

/* Chains the branch that has led to the linking trap at `trap` to `host`. */
void translator_link(struct translator *translator, uint32_t trap, uint32_t host);

/* The place that a host address lies in. NULL if it is not in the cache. */
const struct place *translator_place_of(const struct translator *translator, uint32_t host);

static inline uint16_t *translator_code(const struct translator *translator, uint32_t host)
{
    return translator->code + (host - translator->code_at) / 2;
}

static inline bool translator_holds(const struct translator *translator, uint32_t host)
{
    return host - translator->code_at < translator->code_halfwords * 2;
}

#endif
