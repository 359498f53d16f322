/* SPDX-License-Identifier: Apache-2.0 */
/* Branches, the status register, and the few registers of coprocessor 15 that hot paths use. */
#include "rules.h"

#define CPSR_I_BIT 7
#define CPSR_UNCHANGING 0x15f /* A, F and the mode */

/* Passed through, LR takes the address in the code cache, so that a return needs no look-up. */
static void link_return(struct instruction *in)
{
    in->draft.links = true;
    if (is_baseline(in))
        thumb_constant(&in->draft.out, result(in, LR, NOT_SP), in->pc + 4);
}

void rule_branch(struct instruction *in)
{
    struct draft *draft = &in->draft;

    if (bits(in->word, 24, 1))
        link_return(in);
    draft->target = in->pc + 8 + ((int32_t)(in->word << 8) >> 6);
    draft->branches = true;
}

void rule_branch_to_register(struct instruction *in)
{
    bool links = bits(in->word, 5, 1);

    if (!links && register_at(in, 0) == LR) {
        return_through_link(in);
        return;
    }
    jump_to(in, plain_source(in, 0));
    if (links)
        link_return(in);
}

void return_through_link(struct instruction *in)
{
    if (is_baseline(in)) {
        jump_to(in, source(in, LR, NOT_SP));
        return;
    }
    thumb_16(&in->draft.out, 0x4700 | LR << 3);
    in->draft.returns = true;
}

/* The guest's I bit lives in PRIMASK, so that a spinlock holds off the M3's interrupts. */
void rule_read_status(struct instruction *in)
{
    struct thumb *out = &in->draft.out;
    unsigned d = plain_result(in, 12), flags = take_temporary(in);

    need_flags(in);
    thumb_read_special(out, flags, APSR);
    thumb_read_special(out, d, PRIMASK);
    thumb_alu(out, ORR, false, d, flags, d, (struct shift){LSL, CPSR_I_BIT});
    thumb_add_constant(out, d, d, in->surroundings->cpsr & CPSR_UNCHANGING);
}

/* Outside its exception entries, a kernel puts back only the mode that it is in. */
void rule_write_status(struct instruction *in)
{
    bool has_flags = bits(in->word, 19, 1), has_control = bits(in->word, 16, 1);
    unsigned n = plain_source(in, 0);

    refuse_if(in, !has_flags && !has_control);
    if (has_flags) {
        change_flags(in);
        thumb_write_special(&in->draft.out, APSR, n);
    }
    if (has_control) {
        unsigned masks = take_temporary(in);

        thumb_field(&in->draft.out, UBFX, masks, n, CPSR_I_BIT, 0);
        thumb_write_special(&in->draft.out, PRIMASK, masks);
    }
}

void rule_mask_interrupts(struct instruction *in)
{
    thumb_16(&in->draft.out, 0xb662 | bits(in->word, 18, 1) << 4);
}

/* The M3's barriers are all for the whole system. */
void rule_barrier(struct instruction *in)
{
    unsigned kind = bits(in->word, 4, 4), clear_exclusive = 2;

    thumb_32(&in->draft.out, 0xf3bf, 0x8f0f | (kind == 1 ? clear_exclusive : kind) << 4);
}

void rule_nothing(struct instruction *in)
{
    thumb_16(&in->draft.out, 0xbf00);
}

/* The M3 has no data cache. Whoever maintains the other one has changed code, and falls back. */
void rule_maintain_cache(struct instruction *in)
{
    unsigned kind = register_at(in, 0);

    refuse_if(in, kind != 6 && kind != 10 && kind != 11 && kind != 14);
    thumb_32(&in->draft.out, 0xf3bf, 0x8f4f); /* DSB */
}

void rule_read_current_task(struct instruction *in)
{
    unsigned d = plain_result(in, 12);

    thumb_constant(&in->draft.out, d, in->surroundings->current_task_at);
    thumb_access(&in->draft.out, LOAD_WORD, d, d, OFFSET, 0);
}

/* TPIDRURW, which a new thread inherits. Only kernel threads start here, and they never use it. */
void rule_read_user_register(struct instruction *in)
{
    thumb_constant(&in->draft.out, plain_result(in, 12), 0);
}

void rule_read_cache_type(struct instruction *in)
{
    thumb_constant(&in->draft.out, plain_result(in, 12), in->surroundings->cache_type);
}

/* The generic timer's count, which the board also has as a pair of registers. */
void rule_read_counter(struct instruction *in)
{
    unsigned low = plain_result(in, 12), high = plain_result(in, 16);

    refuse_if(in, register_at(in, 12) == register_at(in, 16));
    thumb_constant(&in->draft.out, high, in->surroundings->counter_at);
    thumb_access_pair(&in->draft.out, true, low, high, high, OFFSET, 0);
}
