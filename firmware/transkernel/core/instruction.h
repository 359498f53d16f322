/* SPDX-License-Identifier: Apache-2.0 */
/*
 * One guest instruction on its way to Thumb-2. A rule asks here for the host register behind each
 * operand, and so serves both modes: passed through, that is nearly always the guest's own; in the
 * baseline it is a copy from memory.
 */
#ifndef INSTRUCTION_H
#define INSTRUCTION_H

#include "thumb.h"
#include "translator.h"

/* The most that one takes: the baseline's LDM of every register. */
#define INSTRUCTION_HALFWORDS 96

/* Thumb-2 takes SP in few places, and never while registers are borrowed. */
enum sp_use { NOT_SP, SP_ALLOWED };

/* What a rule has done. It runs again until it is known which registers it borrows. */
struct draft {
    struct thumb out;
    bool has_rule;
    uint32_t named; /* guest registers that it may touch */
    uint32_t taken; /* host registers that it uses besides */
    bool has_flags, changes_flags;
    uint8_t written_from[16]; /* baseline: each guest register's host register, plus one */
    bool branches, jumps, links, returns; /* a jump is to a register, and a branch to `target` */
    unsigned jump_register;
    uint16_t *branch; /* for the block to aim */
    uint32_t target;
};

struct instruction {
    const struct surroundings *surroundings;
    uint32_t word, pc, host;
    uint32_t borrowed;
    struct draft draft;
    bool is_identity, falls_through;
};

/* Appends its code, and fills in how the place borrows. */
void instruction_translate(struct instruction *in, struct thumb *out, struct place *place);

static inline bool is_baseline(const struct instruction *in)
{
    return in->surroundings->mode == ARK_BASELINE;
}

static inline unsigned register_at(const struct instruction *in, unsigned low)
{
    return bits(in->word, low, 4);
}

/* Makes it one that has no rule. The rule may go on: what it writes is dropped. */
static inline void refuse_if(struct instruction *in, bool is_so)
{
    in->draft.has_rule &= !is_so;
}

unsigned take_temporary(struct instruction *in);
unsigned source(struct instruction *in, unsigned guest, enum sp_use sp);

/* With PC, the instruction ends in a jump to what is put there. */
unsigned result(struct instruction *in, unsigned guest, enum sp_use sp);
unsigned source_and_result(struct instruction *in, unsigned guest, enum sp_use sp);

/* Of the register whose number is at this bit of the word, where PC is not allowed. */
unsigned plain_source(struct instruction *in, unsigned low);
unsigned plain_result(struct instruction *in, unsigned low);

void need_flags(struct instruction *in);
void change_flags(struct instruction *in);
void jump_to(struct instruction *in, unsigned host);

#endif
