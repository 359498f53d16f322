/* SPDX-License-Identifier: Apache-2.0 */
/* What the ALUs compute. The commonest operations are here, to be inlined in the interpreter. */
#ifndef V3D_ALU_H
#define V3D_ALU_H

#include "qpu.h"

#define LOW_24_BITS 0xffffffu

void alu_compute_rare(const struct thread *thread, enum operation operation, const lanes *a,
                      const lanes *b, lanes *restrict out);

/* Returns `in` itself, or `spare` with the unpacked value in it. */
const lanes *alu_unpack(enum unpack how, const lanes *in, lanes *restrict spare);

/* `value` as a half, with the other half of each lane taken from `old`. */
void alu_pack(enum pack how, const lanes *old, lanes *restrict value);

/* A mask of the lanes in which the work's flag test holds. */
void alu_test(const struct alu_work *work, const lanes *a, const lanes *b, const lanes *result,
              lanes *restrict out);

#define ALU_LANES(member, expression)                                                              \
    EACH_LANE(i) {                                                                                 \
        out->member[i] = (expression);                                                             \
    }                                                                                              \
    return

__attribute__((always_inline)) static inline void alu_compute(struct thread *thread,
                                                              enum operation operation,
                                                              const lanes *a, const lanes *b,
                                                              lanes *restrict out)
{
    switch (operation) {
    case OP_ADD: ALU_LANES(u, a->u[i] + b->u[i]);
    case OP_SUB: ALU_LANES(u, a->u[i] - b->u[i]);
    case OP_MIN: ALU_LANES(s, a->s[i] < b->s[i] ? a->s[i] : b->s[i]);
    case OP_MAX: ALU_LANES(s, a->s[i] > b->s[i] ? a->s[i] : b->s[i]);
    case OP_SHL: ALU_LANES(u, a->u[i] << (b->u[i] & 31));
    case OP_SHR: ALU_LANES(u, a->u[i] >> (b->u[i] & 31));
    case OP_ASR: ALU_LANES(s, a->s[i] >> (b->u[i] & 31));
    case OP_AND: ALU_LANES(u, a->u[i] & b->u[i]);
    case OP_OR: ALU_LANES(u, a->u[i] | b->u[i]);
    case OP_XOR: ALU_LANES(u, a->u[i] ^ b->u[i]);
    case OP_FADD: ALU_LANES(f, a->f[i] + b->f[i]);
    case OP_FCMP:
    case OP_FSUB: ALU_LANES(f, a->f[i] - b->f[i]);
    case OP_FMUL: ALU_LANES(f, a->f[i] * b->f[i]);
    case OP_FMOV:
    case OP_MOV: lanes_copy(out, a); return;
    case OP_MULTOP:
        /* It keeps what the umul24 after it lacks of a product of 32 bits. */
        EACH_LANE(i) {
            out->u[i] = a->u[i] * b->u[i] - (a->u[i] & LOW_24_BITS) * (b->u[i] & LOW_24_BITS);
        }
        lanes_copy(&thread->product_top, out);
        return;
    case OP_UMUL24:
        EACH_LANE(i) {
            out->u[i] =
                (a->u[i] & LOW_24_BITS) * (b->u[i] & LOW_24_BITS) + thread->product_top.u[i];
        }
        lanes_copy(&thread->product_top, &(lanes){0});
        return;
    default: alu_compute_rare(thread, operation, a, b, out);
    }
}

#endif
