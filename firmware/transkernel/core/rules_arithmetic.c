/* SPDX-License-Identifier: Apache-2.0 */
#include "rules.h"

#define SETS_FLAGS (1u << 20)
#define APSR_Q (1u << 27)

enum a32_alu {
    A_AND,
    A_EOR,
    A_SUB,
    A_RSB,
    A_ADD,
    A_ADC,
    A_SBC,
    A_RSC,
    A_TST,
    A_TEQ,
    A_CMP,
    A_CMN,
    A_ORR,
    A_MOV,
    A_BIC,
    A_MVN,
};

/* RSC has none: it becomes ADC of the inverted first operand, which leaves the same flags. */
static const enum alu counterparts[] = {AND, EOR, SUB, RSB, ADD, ADC, SBC, ADC,
                                        AND, EOR, SUB, ADD, ORR, ORR, BIC, ORN};

struct operation {
    enum a32_alu guest_op;
    enum alu op;
    bool sets_flags, compares, moves;
    unsigned guest_d, guest_n;
    unsigned d, n;
};

static uint32_t immediate_of(const struct instruction *in)
{
    return rotate_right(bits(in->word, 0, 8), 2 * bits(in->word, 8, 4));
}

static struct shift shift_of(const struct instruction *in)
{
    return (struct shift){bits(in->word, 5, 2), bits(in->word, 7, 5)};
}

/* The result's own register serves, where that destroys no operand. */
static unsigned temporary_for(struct instruction *in, const struct operation *o)
{
    return o->d != o->n && o->d != SP && o->d != PC ? o->d : take_temporary(in);
}

/* Rotated in a register, a constant gives the carry that it gives in A32. */
static void with_immediate(struct instruction *in, const struct operation *o)
{
    unsigned rotation = 2 * bits(in->word, 8, 4);
    int modified = thumb_modified_immediate(immediate_of(in));
    bool carries_otherwise = o->sets_flags && o->op < ADD && rotation && immediate_of(in) <= 0xff;

    if (modified >= 0 && !carries_otherwise) {
        thumb_alu_immediate(&in->draft.out, o->op, o->sets_flags, o->d, o->n, modified);
        return;
    }

    unsigned byte = temporary_for(in, o);

    thumb_constant(&in->draft.out, byte, bits(in->word, 0, 8));
    thumb_alu(&in->draft.out, o->op, o->sets_flags, o->d, o->n, byte,
              (struct shift){ROR, rotation});
}

static void with_register(struct instruction *in, const struct operation *o)
{
    struct shift shift = shift_of(in);

    if (shift.type == ROR && !shift.amount)
        need_flags(in);
    refuse_if(in, o->d == SP && (shift.type != LSL || shift.amount > 3));
    thumb_alu(&in->draft.out, o->op, o->sets_flags, o->d, o->n,
              source(in, register_at(in, 0), NOT_SP), shift);
}

static void with_register_shift(struct instruction *in, const struct operation *o)
{
    unsigned m = plain_source(in, 0), by = plain_source(in, 8);
    bool is_whole = o->guest_op == A_MOV;
    unsigned shifted = is_whole ? o->d : temporary_for(in, o);

    refuse_if(in, (!o->compares && o->guest_d == PC) || (!o->moves && o->guest_n == PC));
    /* A logical operation takes its carry from the shift. */
    thumb_shift_by_register(&in->draft.out, shift_of(in).type, o->sets_flags && o->op < ADD,
                            shifted, m, by);
    if (!is_whole)
        thumb_alu(&in->draft.out, o->op, o->sets_flags, o->d, o->n, shifted, UNSHIFTED);
}

static void move_register(struct instruction *in, unsigned guest_d, unsigned guest_m)
{
    if (guest_d == PC && guest_m == LR) {
        return_through_link(in);
        return;
    }

    unsigned m = source(in, guest_m, SP_ALLOWED);

    if (guest_d == SP && guest_m == SP)
        rule_nothing(in);
    else
        thumb_move(&in->draft.out, result(in, guest_d, SP_ALLOWED), m);
}

/* As in `sub sp, fp, #12`. SP takes one step, since an interrupt writes below it. */
static void set_stack_pointer(struct instruction *in, unsigned n, int amount)
{
    thumb_add_constant(&in->draft.out, n, n, amount);
    thumb_move(&in->draft.out, SP, n);
    thumb_add_constant(&in->draft.out, n, n, -amount);
}

/* Returns whether it was one of the forms that need no arithmetic of their own. */
static bool try_shortcut(struct instruction *in, const struct operation *o)
{
    bool has_immediate = bits(in->word, 25, 1);
    uint32_t amount = o->guest_op == A_SUB ? -immediate_of(in) : immediate_of(in);

    if (o->sets_flags)
        return false;
    if (o->guest_op == A_MOV && !has_immediate && !bits(in->word, 4, 8)) {
        move_register(in, o->guest_d, register_at(in, 0));
        return true;
    }
    if (!has_immediate || (o->guest_op != A_ADD && o->guest_op != A_SUB))
        return false;
    if (o->guest_n == PC) {
        thumb_constant(&in->draft.out, result(in, o->guest_d, NOT_SP), in->pc + 8 + amount);
        return true;
    }
    if (o->guest_d != SP || o->guest_n == SP || immediate_of(in) > 0xfff || is_baseline(in))
        return false;
    set_stack_pointer(in, o->guest_n, amount);
    return true;
}

void rule_data_processing(struct instruction *in)
{
    enum a32_alu guest_op = bits(in->word, 21, 4);
    struct operation o = {
        .guest_op = guest_op,
        .op = counterparts[guest_op],
        .sets_flags = in->word & SETS_FLAGS,
        .compares = guest_op >= A_TST && guest_op <= A_CMN,
        .moves = guest_op == A_MOV || guest_op == A_MVN,
        .guest_d = register_at(in, 12),
        .guest_n = register_at(in, 16),
    };
    enum sp_use sp = o.op == ADD || o.op == SUB ? SP_ALLOWED : NOT_SP;

    refuse_if(in, o.sets_flags && o.guest_d == PC); /* a return from an exception */
    if (try_shortcut(in, &o))
        return;
    if (o.sets_flags)
        change_flags(in);
    if (o.op == ADC || o.op == SBC)
        need_flags(in);
    o.n = o.moves ? PC : source(in, o.guest_n, sp);
    o.d = o.compares ? PC : result(in, o.guest_d, o.guest_n == SP ? sp : NOT_SP);
    if (guest_op == A_RSC) {
        unsigned inverted = take_temporary(in);

        thumb_alu(&in->draft.out, ORN, false, inverted, PC, o.n, UNSHIFTED);
        o.n = inverted;
    }
    if (bits(in->word, 25, 1))
        with_immediate(in, &o);
    else if (bits(in->word, 4, 1))
        with_register_shift(in, &o);
    else
        with_register(in, &o);
}

void rule_move_half(struct instruction *in)
{
    bool is_top = bits(in->word, 22, 1);
    unsigned d = is_top ? source_and_result(in, register_at(in, 12), NOT_SP) : plain_result(in, 12);

    thumb_move_half(&in->draft.out, is_top, d, register_at(in, 16) << 12 | bits(in->word, 0, 12));
}

void rule_multiply(struct instruction *in)
{
    bool accumulates = bits(in->word, 21, 1), subtracts = bits(in->word, 22, 1);
    unsigned n = plain_source(in, 0), m = plain_source(in, 8);
    unsigned a = accumulates ? plain_source(in, 12) : PC, d = plain_result(in, 16);

    thumb_32(&in->draft.out, 0xfb00 | n, a << 12 | d << 8 | subtracts << 4 | m);
    if (in->word & SETS_FLAGS) {
        change_flags(in);
        thumb_alu_immediate(&in->draft.out, EOR, true, PC, d, 0);
    }
}

void rule_multiply_long(struct instruction *in)
{
    bool accumulates = bits(in->word, 21, 1), is_signed = bits(in->word, 22, 1);
    unsigned n = plain_source(in, 0), m = plain_source(in, 8), halves[2];

    refuse_if(in, register_at(in, 12) == register_at(in, 16));
    for (unsigned i = 0; i < 2; i++) {
        unsigned low = 12 + 4 * i;

        halves[i] = accumulates ? source_and_result(in, register_at(in, low), NOT_SP)
                                : plain_result(in, low);
    }
    thumb_32(&in->draft.out, 0xfb80 | accumulates << 6 | !is_signed << 5 | n,
             halves[0] << 12 | halves[1] << 8 | m);
}

static unsigned signed_half(struct instruction *in, unsigned low, bool is_top)
{
    unsigned whole = plain_source(in, low), half = take_temporary(in);

    thumb_field(&in->draft.out, SBFX, half, whole, is_top ? 16 : 0, 15);
    return half;
}

/* SMULxy and SMLAxy, of the DSP extension. An overflow of the sum sets Q and no other flag. */
void rule_multiply_halves(struct instruction *in)
{
    struct thumb *out = &in->draft.out;
    bool accumulates = !bits(in->word, 22, 1);
    unsigned n = signed_half(in, 0, bits(in->word, 5, 1));
    unsigned m = signed_half(in, 8, bits(in->word, 6, 1));
    unsigned d = plain_result(in, 16), flags = m;

    thumb_32(out, 0xfb00 | n, PC << 12 | (accumulates ? n : d) << 8 | m);
    if (!accumulates)
        return;
    change_flags(in);
    thumb_read_special(out, flags, APSR);
    thumb_alu(out, ADD, true, d, n, plain_source(in, 12), UNSHIFTED);
    thumb_if_then(out, IF_NO_OVERFLOW ^ 1);
    thumb_alu_immediate(out, ORR, false, flags, flags, thumb_modified_immediate(APSR_Q));
    thumb_write_special(out, APSR, flags);
}

void rule_divide(struct instruction *in)
{
    unsigned n = plain_source(in, 0), m = plain_source(in, 8), d = plain_result(in, 16);

    thumb_32(&in->draft.out, 0xfb90 | bits(in->word, 21, 1) << 5 | n, 0xf0f0 | d << 8 | m);
}
