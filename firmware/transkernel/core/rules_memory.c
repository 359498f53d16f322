/* SPDX-License-Identifier: Apache-2.0 */
/* No rule changes an operand before its access, so that after a fault the CPU can run it again. */
#include "rules.h"

#define IS_PRE_INDEXED (1u << 24)
#define IS_UPWARDS (1u << 23)
#define WRITES_BACK (1u << 21)
#define LOADS (1u << 20)

struct transfer {
    enum access access;
    bool is_pair;
    enum indexing indexing;
    unsigned guest_t;
    bool by_register;
    int offset;
    struct shift shift;
};

static void access_at(struct instruction *in, const struct transfer *x, const unsigned *values,
                      unsigned base, enum indexing indexing, int offset)
{
    struct thumb *out = &in->draft.out;

    if (!x->is_pair) {
        thumb_access(out, x->access, values[0], base, indexing, offset);
    } else if (x->access & LOAD && values[0] == base) {
        /* An interrupted LDRD would have lost its base: erratum 602117. */
        thumb_access(out, LOAD_WORD, values[1], base, OFFSET, offset + 4);
        thumb_access(out, LOAD_WORD, values[0], base, OFFSET, offset);
    } else {
        thumb_access_pair(out, x->access & LOAD, values[0], values[1], base, indexing, offset);
    }
}

static void find_values(struct instruction *in, const struct transfer *x, unsigned *values)
{
    bool is_word = !x->is_pair && (x->access & STORE_WORD);

    for (unsigned i = 0; i <= x->is_pair; i++) {
        unsigned guest = (x->guest_t + i) & PC;
        enum sp_use sp = is_word ? SP_ALLOWED : NOT_SP;

        refuse_if(in, guest == PC && !is_word);
        refuse_if(in, x->indexing != OFFSET && guest == register_at(in, 16));
        refuse_if(in,
                  x->indexing != OFFSET && guest == SP && x->access & LOAD); /* erratum 752419 */
        values[i] = x->access & LOAD ? result(in, guest, sp) : source(in, guest, sp);
    }
}

/* Returns whether it was a load from the kernel's text, which does not change, or a return. */
static bool try_shortcut(struct instruction *in, const struct transfer *x)
{
    const struct surroundings *around = in->surroundings;
    uint32_t address = in->pc + 8 + x->offset;
    unsigned guest_n = register_at(in, 16);

    if (x->access != LOAD_WORD || x->is_pair || x->by_register)
        return false;
    if (guest_n == PC && x->indexing == OFFSET && address % 4 == 0 &&
        address >= around->text_start && address < around->text_end) {
        thumb_constant(&in->draft.out, result(in, x->guest_t, NOT_SP),
                       around->text[(address - around->text_start) / 4]);
        return true;
    }
    if (guest_n != SP || x->guest_t != PC || is_baseline(in) ||
        !thumb_can_index(x->indexing, x->offset))
        return false;
    thumb_access(&in->draft.out, LOAD_WORD, PC, SP, x->indexing, x->offset);
    in->draft.returns = true;
    return true;
}

/* The address is worked out apart, for the offsets, shifts and side effects that Thumb-2 lacks. */
static void amend(struct instruction *in, const struct transfer *x, const unsigned *values)
{
    struct thumb *out = &in->draft.out;
    unsigned base = source(in, register_at(in, 16), SP_ALLOWED);
    unsigned m = x->by_register ? plain_source(in, 0) : base;
    bool value_is_free = x->access & LOAD && x->indexing == OFFSET && values[0] != base &&
                         values[0] != m && values[0] != SP;
    unsigned moved = value_is_free ? values[0] : take_temporary(in);

    if (x->shift.type == ROR && !x->shift.amount)
        need_flags(in);
    if (x->by_register)
        thumb_alu(out, in->word & IS_UPWARDS ? ADD : SUB, false, moved, base, m, x->shift);
    else
        thumb_add_constant(out, moved, base, x->offset);
    access_at(in, x, values, x->indexing == POST_INDEXED ? base : moved, OFFSET, 0);
    if (x->indexing != OFFSET)
        thumb_move(out, plain_result(in, 16), moved);
}

static void transfer(struct instruction *in, const struct transfer *x)
{
    unsigned values[2], guest_n = register_at(in, 16);
    bool is_encodable = x->is_pair ? x->offset % 4 == 0 : thumb_can_index(x->indexing, x->offset);

    if (try_shortcut(in, x))
        return;
    find_values(in, x, values);
    if (!x->by_register && is_encodable) {
        unsigned base = x->indexing == OFFSET ? source(in, guest_n, SP_ALLOWED)
                                              : source_and_result(in, guest_n, SP_ALLOWED);

        access_at(in, x, values, base, x->indexing, x->offset);
    } else if (x->by_register && !x->is_pair && x->indexing == OFFSET && in->word & IS_UPWARDS &&
               x->shift.type == LSL && x->shift.amount <= 3) {
        unsigned base = source(in, guest_n, SP_ALLOWED);

        thumb_access_by_register(&in->draft.out, x->access, values[0], base, plain_source(in, 0),
                                 x->shift.amount);
    } else {
        amend(in, x, values);
    }
}

static struct transfer decode(struct instruction *in, bool by_register, int distance)
{
    bool writes_back = in->word & WRITES_BACK;

    refuse_if(in, !(in->word & IS_PRE_INDEXED) && writes_back); /* it is to user memory */
    return (struct transfer){
        .indexing = !(in->word & IS_PRE_INDEXED) ? POST_INDEXED
                    : writes_back                ? PRE_INDEXED
                                                 : OFFSET,
        .guest_t = register_at(in, 12),
        .by_register = by_register,
        .offset = in->word & IS_UPWARDS ? distance : -distance,
    };
}

void rule_transfer(struct instruction *in)
{
    struct transfer x = decode(in, bits(in->word, 25, 1), bits(in->word, 0, 12));

    x.access = (bits(in->word, 22, 1) ? STORE_BYTE : STORE_WORD) | (in->word & LOADS ? LOAD : 0);
    if (x.by_register)
        x.shift = (struct shift){bits(in->word, 5, 2), bits(in->word, 7, 5)};
    transfer(in, &x);
}

/* Halfwords, signed bytes and pairs. */
void rule_extra_transfer(struct instruction *in)
{
    static const enum access accesses[2][3] = {
        {STORE_HALF, LOAD_WORD, STORE_WORD},
        {LOAD_HALF, LOAD_SIGNED_BYTE, LOAD_SIGNED_HALF},
    };
    struct transfer x =
        decode(in, !bits(in->word, 22, 1), register_at(in, 8) << 4 | register_at(in, 0));

    x.access = accesses[bits(in->word, 20, 1)][bits(in->word, 5, 2) - 1];
    x.is_pair = x.access & STORE_WORD;
    refuse_if(in, x.is_pair && x.guest_t % 2);
    if (x.is_pair)
        in->draft.named |= 2u << x.guest_t;
    transfer(in, &x);
}

static void transfer_one_of_many(struct instruction *in, unsigned guest_t)
{
    bool is_pre = in->word & IS_PRE_INDEXED, writes_back = in->word & WRITES_BACK;
    int step = in->word & IS_UPWARDS ? 4 : -4;

    transfer(in, &(struct transfer){
                     .access = in->word & LOADS ? LOAD_WORD : STORE_WORD,
                     .indexing = !writes_back ? OFFSET
                                 : is_pre     ? PRE_INDEXED
                                              : POST_INDEXED,
                     .guest_t = guest_t,
                     .offset = is_pre || writes_back ? step : 0,
                 });
}

/* For a list that has SP, as where a list head on the stack is made to point to itself. */
static void store_each(struct instruction *in, uint32_t list, unsigned base, int offset)
{
    for (; list; list &= list - 1, offset += 4)
        thumb_access(&in->draft.out, STORE_WORD, source(in, __builtin_ctz(list), SP_ALLOWED), base,
                     OFFSET, offset);
}

/* The baseline's: each register goes between two places in memory. */
static void transfer_each(struct instruction *in, uint32_t list, unsigned base, int offset)
{
    struct thumb *out = &in->draft.out;
    unsigned carrier = take_temporary(in);

    for (; list; list &= list - 1, offset += 4) {
        unsigned guest = __builtin_ctz(list);

        if (!(in->word & LOADS)) {
            thumb_access(out, LOAD_WORD, carrier, BASELINE_FRAME_REGISTER, OFFSET, 4 * guest);
            thumb_access(out, STORE_WORD, carrier, base, OFFSET, offset);
        } else if (guest == PC || guest == register_at(in, 16)) {
            thumb_access(out, LOAD_WORD, result(in, guest, NOT_SP), base, OFFSET, offset);
        } else {
            thumb_access(out, LOAD_WORD, carrier, base, OFFSET, offset);
            thumb_access(out, STORE_WORD, carrier, BASELINE_FRAME_REGISTER, OFFSET, 4 * guest);
        }
    }
}

void rule_transfer_many(struct instruction *in)
{
    struct thumb *out = &in->draft.out;
    uint32_t list = bits(in->word, 0, 16);
    unsigned guest_n = register_at(in, 16);
    bool loads = in->word & LOADS, is_upwards = in->word & IS_UPWARDS;
    bool writes_back = in->word & WRITES_BACK, lists_base = bits(list, guest_n, 1);
    /* Thumb-2 has only "increment after" and "decrement before". The others are a word higher. */
    int lift = is_upwards == !!(in->word & IS_PRE_INDEXED) ? 4 : 0, bytes = 0;

    in->draft.named = list | 1u << guest_n;
    refuse_if(in, !list || guest_n == PC || bits(list, loads ? SP : PC, 1));
    refuse_if(in, list >> LR == 3 || (loads && writes_back && lists_base));
    if (!in->draft.has_rule)
        return;
    for (uint32_t rest = list; rest; rest &= rest - 1)
        bytes += 4;
    if (bytes == 4) {
        transfer_one_of_many(in, __builtin_ctz(list));
        return;
    }

    unsigned base = source(in, guest_n, SP_ALLOWED);
    int lowest = lift - (is_upwards ? 0 : bytes);

    if (is_baseline(in)) {
        transfer_each(in, list, base, lowest);
    } else if (bits(list, SP, 1)) {
        refuse_if(in, guest_n == SP && (writes_back || lowest < 0));
        store_each(in, list, base, lowest);
    } else if (!lift && !(writes_back && lists_base)) {
        thumb_access_many(out, loads, is_upwards, base, writes_back, list);
        in->draft.returns = bits(list, PC, 1);
        return;
    } else {
        unsigned start = take_temporary(in);

        refuse_if(in, bits(list, PC, 1));
        thumb_add_constant(out, start, base, lift);
        thumb_access_many(out, loads, is_upwards, start, false, list);
    }
    if (writes_back)
        thumb_add_constant(out, plain_result(in, 16), base, is_upwards ? bytes : -bytes);
}

enum exclusive_size { WORD, PAIR, BYTE, HALF };

static void load_exclusive(struct thumb *out, enum exclusive_size size, unsigned t, unsigned n)
{
    if (size >= BYTE)
        thumb_32(out, 0xe8d0 | n, t << 12 | 0xf4f | (size == HALF) << 4);
    else
        thumb_32(out, 0xe850 | n, t << 12 | 0xf00);
}

static void store_exclusive(struct thumb *out, enum exclusive_size size, unsigned d, unsigned t,
                            unsigned n)
{
    if (size >= BYTE)
        thumb_32(out, 0xe8c0 | n, t << 12 | 0xf40 | (size == HALF) << 4 | d);
    else
        thumb_32(out, 0xe840 | n, t << 12 | d << 8);
}

/* The M3 has none for pairs. No interrupt comes within an instruction, so the low word's does. */
static void exclusive_pair(struct instruction *in, unsigned guest_t)
{
    struct thumb *out = &in->draft.out;

    refuse_if(in, guest_t % 2 || guest_t >= 12);
    in->draft.named |= 2u << guest_t;

    /* First, so that it is one of the low registers, which CBNZ takes. */
    unsigned held = take_temporary(in), base = plain_source(in, 16);

    if (in->word & LOADS) {
        load_exclusive(out, WORD, held, base);
        thumb_access(out, LOAD_WORD, result(in, (guest_t + 1) & PC, NOT_SP), base, OFFSET, 4);
        thumb_move(out, result(in, guest_t, NOT_SP), held);
        return;
    }

    unsigned low = source(in, guest_t, NOT_SP), high = source(in, (guest_t + 1) & PC, NOT_SP);

    store_exclusive(out, WORD, held, low, base);
    thumb_16(out, 0xb908 | held); /* CBNZ, past the next */
    thumb_access(out, STORE_WORD, high, base, OFFSET, 4);
    thumb_move(out, plain_result(in, 12), held);
}

void rule_exclusive(struct instruction *in)
{
    enum exclusive_size size = bits(in->word, 21, 2);
    bool loads = in->word & LOADS;

    refuse_if(in, loads ? register_at(in, 0) != PC
                        : register_at(in, 12) == register_at(in, 0) ||
                              register_at(in, 12) == register_at(in, 16));
    if (size == PAIR) {
        exclusive_pair(in, register_at(in, loads ? 12 : 0));
        return;
    }

    unsigned base = plain_source(in, 16), d = plain_result(in, 12);

    if (loads)
        load_exclusive(&in->draft.out, size, d, base);
    else
        store_exclusive(&in->draft.out, size, d, plain_source(in, 0), base);
}
