/* SPDX-License-Identifier: Apache-2.0 */
/* A QPU instruction of V3D 4.2, decoded into the form that is quickest to run. */
#ifndef V3D_INSTRUCTION_H
#define V3D_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

/* Whatever an instruction reads or writes. Those before PLACE_STORED lie in a thread's array. */
enum place {
    PLACE_RF0 = 0,
    PLACE_R0 = 64,
    PLACE_R4 = PLACE_R0 + 4,
    PLACE_R5,
    PLACE_IMMEDIATE0,
    PLACE_NOWHERE = PLACE_IMMEDIATE0 + 48,
    PLACE_STORED,
    PLACE_R5_BY_QUAD = PLACE_STORED,
    PLACE_R5REP,
    PLACE_UNIFA,
    PLACE_TMUD,
    PLACE_TMUA,
    PLACE_TMUAU,
    PLACE_SYNCB,
};

/* clang-format off */
enum operation {
    OP_NOP,
    OP_ADD, OP_SUB, OP_MIN, OP_MAX, OP_UMIN, OP_UMAX, OP_SHL, OP_SHR, OP_ASR, OP_ROR,
    OP_AND, OP_OR, OP_XOR, OP_NOT, OP_NEG, OP_CLZ, OP_MOV, OP_UMUL24, OP_SMUL24, OP_MULTOP,
    OP_TIDX, OP_EIDX, OP_MSF, OP_FLAFIRST, OP_FLNAFIRST, OP_BARRIERID, OP_TMUWT,
    OP_FTOIN, OP_FTOIZ, OP_FTOUZ, OP_VFPACK,
    /* From here on the result is a float. */
    OP_FADD, OP_FSUB, OP_FMUL, OP_FMIN, OP_FMAX, OP_FCMP, OP_FMOV,
    OP_FROUND, OP_FTRUNC, OP_FFLOOR, OP_FCEIL, OP_ITOF, OP_UTOF,
    OP_RECIP, OP_RSQRT, OP_EXP, OP_LOG, OP_SIN,
    OP_UNKNOWN,
};
/* clang-format on */

enum unpack { UNPACK_NONE, UNPACK_ABS, UNPACK_LOW, UNPACK_HIGH };
enum pack { PACK_NONE, PACK_LOW, PACK_HIGH };
enum condition { ALWAYS, IF_A, IF_B, IF_NOT_A, IF_NOT_B };
enum flag_test { TEST_NONE, TEST_ZERO, TEST_NEGATIVE, TEST_CARRY };
enum flag_change { FLAG_PUSH, FLAG_AND, FLAG_AND_NOT, FLAG_NOR_NOT, FLAG_NOR };

/* What one of the two ALUs does. */
struct alu_work {
    uint8_t operation;
    uint8_t a, b, to; /* places */
    uint8_t unpack_a, unpack_b, pack;
    uint8_t condition;
    uint8_t flag_test, flag_change;
    bool plain; /* it only writes its whole result to a stored place */
};

enum signal {
    SIGNAL_THRSW = 1,
    SIGNAL_LDUNIF = 2,
    SIGNAL_LDUNIFA = 4,
    SIGNAL_LDTMU = 8,
    SIGNAL_BRANCH = 16,
};

enum branch_when {
    BRANCH_ALWAYS,
    BRANCH_A0 = 2,
    BRANCH_NA0,
    BRANCH_ALLA,
    BRANCH_ANYNA,
    BRANCH_ANYA,
    BRANCH_ALLNA,
};
enum branch_to { BRANCH_ABSOLUTE, BRANCH_RELATIVE };
enum branch_heeds { HEED_ALL_LANES, HEED_LIVE_LANES };

struct branch {
    uint32_t offset;
    uint8_t when, heeds, code_to, uniforms_to;
    bool moves_uniforms;
};

struct instruction {
    struct alu_work add, mul;
    bool in_place; /* each ALU can write straight to its place, the add ALU first */
    uint8_t signals;
    uint8_t uniform_to, tmu_to; /* places */
    struct branch branch;
};

/* False if the word is reserved, or does what the model does not know. */
bool instruction_decode(uint64_t word, struct instruction *out);

/* The value of PLACE_IMMEDIATE0 + `index`. */
uint32_t instruction_immediate(unsigned int index);

#endif
