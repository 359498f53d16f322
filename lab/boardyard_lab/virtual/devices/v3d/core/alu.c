/* SPDX-License-Identifier: Apache-2.0 */
#include "alu.h"

#include <math.h>

#include "half.h"

#define PI 3.14159265358979323846
#define MASK(truth) (0u - (uint32_t)(truth))

static int32_t to_signed(float value)
{
    if (isnan(value))
        return 0;
    return value >= 0x1p31f ? INT32_MAX : value <= -0x1p31f ? INT32_MIN : (int32_t)value;
}

static uint32_t to_unsigned(float value)
{
    return value >= 0x1p32f ? UINT32_MAX : value > 0 ? (uint32_t)value : 0;
}

static uint32_t signed_24_bits(uint32_t value)
{
    return ((value & LOW_24_BITS) ^ 0x800000u) - 0x800000u;
}

/* 1 in the first lane whose flag A is `wanted`, and 0 in the others. */
static void mark_first(const lanes *flag, uint32_t wanted, lanes *out)
{
    bool found = false;

    EACH_LANE(i) {
        out->u[i] = !found && flag->u[i] == wanted;
        found |= out->u[i];
    }
}

void alu_compute_rare(const struct thread *thread, enum operation operation, const lanes *a,
                      const lanes *b, lanes *restrict out)
{
    switch (operation) {
    case OP_UMIN: ALU_LANES(u, a->u[i] < b->u[i] ? a->u[i] : b->u[i]);
    case OP_UMAX: ALU_LANES(u, a->u[i] > b->u[i] ? a->u[i] : b->u[i]);
    case OP_ROR: ALU_LANES(u, a->u[i] >> (b->u[i] & 31) | a->u[i] << (-b->u[i] & 31));
    case OP_NOT: ALU_LANES(u, ~a->u[i]);
    case OP_NEG: ALU_LANES(u, -a->u[i]);
    case OP_CLZ: ALU_LANES(s, a->u[i] ? __builtin_clz(a->u[i]) : 32);
    case OP_SMUL24: ALU_LANES(u, signed_24_bits(a->u[i]) * signed_24_bits(b->u[i]));
    case OP_TIDX: ALU_LANES(u, thread->index);
    case OP_EIDX: ALU_LANES(u, i);
    case OP_MSF: ALU_LANES(u, thread->live.u[i] & 0xf);
    case OP_FLAFIRST: mark_first(&thread->flag_a, MASK(true), out); return;
    case OP_FLNAFIRST: mark_first(&thread->flag_a, MASK(false), out); return;
    case OP_FTOIN: ALU_LANES(s, to_signed(nearbyintf(a->f[i])));
    case OP_FTOIZ: ALU_LANES(s, to_signed(a->f[i]));
    case OP_FTOUZ: ALU_LANES(u, to_unsigned(a->f[i]));
    case OP_VFPACK:
        ALU_LANES(u, half_from_float_bits(a->u[i]) | half_from_float_bits(b->u[i]) << 16);
    case OP_FMIN: ALU_LANES(f, a->f[i] < b->f[i] || isnan(b->f[i]) ? a->f[i] : b->f[i]);
    case OP_FMAX: ALU_LANES(f, a->f[i] > b->f[i] || isnan(b->f[i]) ? a->f[i] : b->f[i]);
    case OP_FROUND: ALU_LANES(f, nearbyintf(a->f[i]));
    case OP_FTRUNC: ALU_LANES(f, truncf(a->f[i]));
    case OP_FFLOOR: ALU_LANES(f, floorf(a->f[i]));
    case OP_FCEIL: ALU_LANES(f, ceilf(a->f[i]));
    case OP_ITOF: ALU_LANES(f, (float)a->s[i]);
    case OP_UTOF: ALU_LANES(f, (float)a->u[i]);
    case OP_RECIP: ALU_LANES(f, 1.0f / a->f[i]);
    case OP_RSQRT: ALU_LANES(f, 1.0f / sqrtf(a->f[i]));
    case OP_EXP: ALU_LANES(f, exp2f(a->f[i]));
    case OP_LOG: ALU_LANES(f, log2f(a->f[i]));
    case OP_SIN: ALU_LANES(f, (float)sin(PI * a->f[i]));
    default: ALU_LANES(u, 0); /* barrierid, and tmuwt, for which every store is already done */
    }
}

const lanes *alu_unpack(enum unpack how, const lanes *in, lanes *restrict spare)
{
    unsigned int shift = how == UNPACK_HIGH ? 16 : 0;

    if (how == UNPACK_NONE)
        return in;
    if (how == UNPACK_ABS) {
        EACH_LANE(i) {
            spare->u[i] = in->u[i] & INT32_MAX;
        }
    } else {
        EACH_LANE(i) {
            spare->u[i] = half_to_float_bits(in->u[i] >> shift);
        }
    }
    return spare;
}

void alu_pack(enum pack how, const lanes *old, lanes *restrict value)
{
    unsigned int shift = how == PACK_HIGH ? 16 : 0;

    EACH_LANE(i) {
        value->u[i] =
            half_from_float_bits(value->u[i]) << shift | (old->u[i] & ~(0xffffu << shift));
    }
}

void alu_test(const struct alu_work *work, const lanes *a, const lanes *b, const lanes *result,
              lanes *restrict out)
{
    static const lanes zero;

    if (work->operation >= OP_FADD) {
        const lanes *left = work->operation == OP_FCMP ? a : result;
        const lanes *right = work->operation == OP_FCMP ? b : &zero;

        switch (work->flag_test) {
        case TEST_ZERO: ALU_LANES(u, MASK(left->f[i] == right->f[i]));
        case TEST_NEGATIVE: ALU_LANES(u, MASK(left->f[i] < right->f[i]));
        default: ALU_LANES(u, MASK(left->f[i] <= right->f[i]));
        }
    }
    switch (work->flag_test) {
    case TEST_ZERO: ALU_LANES(u, MASK(result->u[i] == 0));
    case TEST_NEGATIVE: ALU_LANES(u, MASK(result->s[i] < 0));
    }
    switch (work->operation) {
    case OP_ADD: ALU_LANES(u, MASK(result->u[i] < a->u[i]));
    case OP_SUB: ALU_LANES(u, MASK(a->u[i] < b->u[i]));
    default: ALU_LANES(u, MASK(a->s[i] > b->s[i]));
    }
}
