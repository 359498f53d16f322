/* SPDX-License-Identifier: Apache-2.0 */
#include "instruction.h"

#include <stddef.h>

#include "rules.h"

#define FLAGS_REGISTER 12 /* the baseline's */
#define BASELINE_TEMPORARIES ((1u << BASELINE_FRAME_REGISTER) - 1)
#define BORROWABLE (0x1fff | 1u << LR)
#define UNCONDITIONAL_SPACE 15

static int stack_bytes(uint32_t borrowed)
{
    int bytes = 0;

    for (; borrowed; borrowed &= borrowed - 1)
        bytes += 4;
    return bytes;
}

static void access_frame(struct instruction *in, enum access access, unsigned host, size_t offset)
{
    thumb_access(&in->draft.out, access, host, BASELINE_FRAME_REGISTER, OFFSET, offset);
}

unsigned take_temporary(struct instruction *in)
{
    struct draft *draft = &in->draft;
    uint32_t free = is_baseline(in) ? BASELINE_TEMPORARIES : BORROWABLE & ~draft->named;

    free &= ~draft->taken;
    refuse_if(in, !free);
    draft->taken |= free & -free;
    return free ? __builtin_ctz(free) : 0;
}

static bool passes_through(const struct instruction *in, unsigned guest, enum sp_use sp)
{
    return !is_baseline(in) && guest != PC && (guest != SP || (sp == SP_ALLOWED && !in->borrowed));
}

unsigned source(struct instruction *in, unsigned guest, enum sp_use sp)
{
    if (passes_through(in, guest, sp))
        return guest;

    unsigned copy = take_temporary(in);

    if (guest == PC)
        thumb_constant(&in->draft.out, copy, in->pc + 8);
    else if (is_baseline(in))
        access_frame(in, LOAD_WORD, copy, 4 * guest);
    else
        thumb_add_constant(&in->draft.out, copy, SP, stack_bytes(in->borrowed));
    return copy;
}

static unsigned hold_result(struct instruction *in, unsigned guest, unsigned host)
{
    if (guest == PC)
        jump_to(in, host);
    else
        in->draft.written_from[guest] = host + 1;
    refuse_if(in, guest == SP && !is_baseline(in));
    return host;
}

unsigned result(struct instruction *in, unsigned guest, enum sp_use sp)
{
    return passes_through(in, guest, sp) ? guest : hold_result(in, guest, take_temporary(in));
}

unsigned source_and_result(struct instruction *in, unsigned guest, enum sp_use sp)
{
    refuse_if(in, guest == PC);
    return passes_through(in, guest, sp) ? guest : hold_result(in, guest, source(in, guest, sp));
}

unsigned plain_source(struct instruction *in, unsigned low)
{
    refuse_if(in, register_at(in, low) == PC);
    return source(in, register_at(in, low), NOT_SP);
}

unsigned plain_result(struct instruction *in, unsigned low)
{
    refuse_if(in, register_at(in, low) == PC);
    return result(in, register_at(in, low), NOT_SP);
}

void need_flags(struct instruction *in)
{
    if (is_baseline(in) && !in->draft.has_flags) {
        access_frame(in, LOAD_WORD, FLAGS_REGISTER, offsetof(struct ark_frame, cpsr));
        thumb_write_special(&in->draft.out, APSR, FLAGS_REGISTER);
    }
    in->draft.has_flags = true;
}

/* Few instructions set them all, so the others must be there first. */
void change_flags(struct instruction *in)
{
    need_flags(in);
    in->draft.changes_flags = true;
}

void jump_to(struct instruction *in, unsigned host)
{
    in->draft.jumps = true;
    in->draft.jump_register = host;
}

static void write_frame_back(struct instruction *in)
{
    struct draft *draft = &in->draft;

    for (unsigned guest = 0; guest < PC; guest++) {
        if (draft->written_from[guest])
            access_frame(in, STORE_WORD, draft->written_from[guest] - 1, 4 * guest);
    }
    if (draft->changes_flags) {
        thumb_read_special(&draft->out, FLAGS_REGISTER, APSR);
        access_frame(in, STORE_WORD, FLAGS_REGISTER, offsetof(struct ark_frame, cpsr));
    }
}

/* Any field that may be a register counts as one, which spares the rules from saying. */
static uint32_t named_registers(const struct instruction *in)
{
    return 1u << register_at(in, 0) | 1u << register_at(in, 8) | 1u << register_at(in, 12) |
           1u << register_at(in, 16);
}

/* The rule, with what borrowing, the baseline and a jump put around it. */
static void write_body(struct instruction *in, const uint16_t *start, struct place *place)
{
    struct draft *draft = &in->draft;
    struct thumb *out = &draft->out;
    uint32_t saved = in->borrowed & ~BORROWED_JUMP_SLOT;

    if (in->borrowed & BORROWED_JUMP_SLOT)
        thumb_add_constant(out, SP, SP, -4);
    if (saved)
        thumb_push(out, saved);
    apply_rule(in);
    if (is_baseline(in))
        write_frame_back(in);
    if (draft->jumps && saved)
        thumb_access(out, STORE_WORD, draft->jump_register, SP, OFFSET, stack_bytes(saved));
    else if (draft->jumps)
        thumb_push(out, 1u << draft->jump_register);
    place->borrowed = in->borrowed;
    place->give_back_at = 2 * (out->at - start);
    if (saved)
        thumb_pop(out, saved);
    if (draft->branches)
        draft->branch = thumb_branch(out, ALWAYS, draft->links && !is_baseline(in));
    if (draft->jumps) {
        uint16_t *branch = thumb_branch(out, ALWAYS, draft->links && !is_baseline(in));

        thumb_aim(branch, in->surroundings->dispatch_at - (in->host + 2 * (branch - start)));
    }
}

static unsigned condition_of(const struct instruction *in)
{
    unsigned condition = in->word >> 28;

    return condition == UNCONDITIONAL_SPACE ? ALWAYS : condition;
}

/* Returns the instructions of its body. */
static unsigned write_draft(struct instruction *in, uint16_t *start, struct place *place,
                            bool has_rule)
{
    struct draft *draft = &in->draft;
    uint16_t *skip = NULL;

    *draft = (struct draft){.out.at = start, .has_rule = has_rule, .named = named_registers(in)};
    if (condition_of(in) != ALWAYS) {
        need_flags(in);
        skip = thumb_skip_unless(&draft->out, condition_of(in));
    }

    unsigned before = draft->out.instructions;

    if (has_rule)
        write_body(in, start, place);
    else
        thumb_trap(&draft->out, TRAP_NO_RULE);
    if (skip)
        thumb_end_skip(&draft->out, skip);
    return draft->out.instructions - before;
}

/* A body of one instruction needs no skip: a branch takes the condition, and others an IT. */
static void shorten_skip(struct instruction *in, uint16_t *start)
{
    struct draft *draft = &in->draft;

    if (draft->branch && !draft->links) {
        draft->out.at = draft->branch - 1;
        draft->branch = thumb_branch(&draft->out, condition_of(in), false);
    } else if (!is_baseline(in)) {
        thumb_if_then(&(struct thumb){.at = start}, condition_of(in));
    }
}

static uint32_t needed_borrowing(const struct instruction *in)
{
    const struct draft *draft = &in->draft;

    if (is_baseline(in) || !draft->taken)
        return 0;
    return draft->taken | (draft->jumps ? BORROWED_JUMP_SLOT : 0);
}

void instruction_translate(struct instruction *in, struct thumb *out, struct place *place)
{
    struct draft *draft = &in->draft;
    unsigned length = write_draft(in, out->at, place, true);

    /* Borrowing moves SP, which may take one more register to make up for. */
    while (draft->has_rule && needed_borrowing(in) & ~in->borrowed) {
        in->borrowed |= needed_borrowing(in);
        length = write_draft(in, out->at, place, true);
    }
    if (!draft->has_rule) {
        place->borrowed = 0;
        write_draft(in, out->at, place, false);
    } else if (length == 1 && condition_of(in) != ALWAYS) {
        shorten_skip(in, out->at);
    }

    bool leaves = !draft->has_rule || draft->returns || draft->jumps || draft->branch;

    in->is_identity = length == 1;
    in->falls_through = !leaves || draft->links || condition_of(in) != ALWAYS;
    out->at = draft->out.at;
}
