/* SPDX-License-Identifier: Apache-2.0 */
#include "instruction.h"

#define UNKNOWN_PLACE 0xff
#define IMMEDIATES (PLACE_NOWHERE - PLACE_IMMEDIATE0)
#define MUX_FILE_A 6
#define MUX_FILE_B 7

/* Beside those of enum signal, which are all that running an instruction needs. */
#define KNOWN 0x20
#define ADDRESSED 0x40 /* the condition's bits say where the load goes */
#define IMMEDIATE 0x80

static unsigned int bits(uint64_t word, unsigned int high, unsigned int low)
{
    return (unsigned int)(word >> low) & ((2u << (high - low)) - 1);
}

uint32_t instruction_immediate(unsigned int index)
{
    if (index < 32)
        return index < 16 ? index : index - 32;
    return (127 - 8 + index - 32) << 23; /* the floats from 2^-8 to 2^7 */
}

static uint8_t destination(bool magic, unsigned int address)
{
    if (!magic)
        return (uint8_t)(PLACE_RF0 + address);
    switch (address) {
    case 5: return PLACE_R5_BY_QUAD;
    case 6: return PLACE_NOWHERE;
    case 9: return PLACE_UNIFA;
    case 11: return PLACE_TMUD;
    case 12: return PLACE_TMUA;
    case 13: return PLACE_TMUAU;
    case 18: return PLACE_SYNCB;
    case 55: return PLACE_R5REP;
    default: return address < 5 ? (uint8_t)(PLACE_R0 + address) : UNKNOWN_PLACE;
    }
}

static uint8_t source(uint64_t word, unsigned int mux, bool immediate)
{
    if (mux == MUX_FILE_A)
        return (uint8_t)(PLACE_RF0 + bits(word, 11, 6));
    if (mux == MUX_FILE_B)
        return (uint8_t)((immediate ? PLACE_IMMEDIATE0 : PLACE_RF0) + bits(word, 5, 0));
    return (uint8_t)(PLACE_R0 + mux);
}

static uint8_t unpacking(unsigned int field)
{
    static const uint8_t meanings[] = {UNPACK_ABS, UNPACK_NONE, UNPACK_LOW, UNPACK_HIGH};

    return meanings[field & 3];
}

static void take_two_floats(struct alu_work *work, enum operation operation, unsigned int code)
{
    work->operation = operation;
    work->unpack_a = unpacking(code >> 2);
    work->unpack_b = unpacking(code);
}

/* Each mux_b of 3 converts to an integer. The others round, and say how to pack. */
static void decode_rounding(struct alu_work *work, unsigned int code, unsigned int mux_b)
{
    static const uint8_t roundings[] = {OP_FROUND, OP_FTRUNC, OP_FFLOOR, OP_FCEIL};
    static const uint8_t conversions[] = {OP_FTOIN, OP_FTOIZ, OP_FTOUZ, OP_UNKNOWN};
    unsigned int which = ((code & 3) - 1) * 2 + mux_b / 4;
    bool converts = mux_b % 4 == 3;

    work->operation = converts ? conversions[which] : roundings[which];
    work->pack = converts ? PACK_NONE : mux_b % 4;
    work->unpack_a = unpacking(code >> 2);
}

/* Where there is one operand or none, the spare muxes choose the operation. */
static enum operation chosen_by_muxes(unsigned int code, unsigned int mux_a, unsigned int mux_b)
{
    static const struct {
        uint8_t code, mux_b;
        int8_t mux_a; /* negative where it is an operand */
        uint8_t operation;
    } table[] = {
        {186, 0, -1, OP_NOT},     {186, 1, -1, OP_NEG},      {186, 5, -1, OP_RECIP},
        {187, 0, 0, OP_NOP},      {187, 0, 1, OP_TIDX},      {187, 0, 2, OP_EIDX},
        {187, 2, 0, OP_MSF},      {187, 2, 4, OP_BARRIERID}, {187, 2, 5, OP_TMUWT},
        {187, 2, 7, OP_FLAFIRST}, {187, 3, 0, OP_FLNAFIRST}, {188, 3, -1, OP_RSQRT},
        {188, 4, -1, OP_EXP},     {188, 5, -1, OP_LOG},      {188, 6, -1, OP_SIN},
        {252, 3, -1, OP_CLZ},
    };

    for (unsigned int i = 0; i < sizeof(table) / sizeof(*table); i++) {
        if (table[i].code == code && table[i].mux_b == mux_b &&
            (table[i].mux_a < 0 || table[i].mux_a == (int)mux_a))
            return table[i].operation;
    }
    return OP_UNKNOWN;
}

static void decode_add(struct alu_work *work, unsigned int code, unsigned int mux_a,
                       unsigned int mux_b)
{
    static const uint8_t from_120[] = {OP_MIN, OP_MAX, OP_UMIN, OP_UMAX,
                                       OP_SHL, OP_SHR, OP_ASR,  OP_ROR};
    static const uint8_t from_181[] = {OP_AND, OP_OR, OP_XOR};
    static const uint8_t by_quarter[] = {OP_FADD, OP_FSUB, OP_FMIN, OP_FCMP};

    if (code % 64 < 48) {
        /* A minimum does not depend on its operands' order, so that order is one more bit. */
        bool descending = bits(code, 3, 2) * 8 + mux_a > bits(code, 1, 0) * 8 + mux_b;
        enum operation operation = by_quarter[code / 64];

        take_two_floats(work, operation == OP_FMIN && descending ? OP_FMAX : operation, code);
        work->pack = (uint8_t)bits(code, 5, 4);
    } else if (code == 56 || code == 60) {
        work->operation = code == 56 ? OP_ADD : OP_SUB;
    } else if (code >= 53 && code < 64) {
        take_two_floats(work, OP_VFPACK, code);
    } else if (code >= 120 && code < 128) {
        work->operation = from_120[code - 120];
    } else if (code >= 181 && code < 184) {
        work->operation = from_181[code - 181];
    } else if (code >= 245 && (code % 4 == 1 || code % 4 == 2)) {
        decode_rounding(work, code, mux_b);
    } else if (code == 252 && mux_b % 4 != 3) {
        work->operation = mux_b < 4 ? OP_ITOF : OP_UTOF;
        work->pack = mux_b % 4;
    } else {
        work->operation = chosen_by_muxes(code, mux_a, mux_b);
    }
}

static void decode_mul(struct alu_work *work, unsigned int code, unsigned int mux_a,
                       unsigned int mux_b)
{
    static const uint8_t of_integers[16] = {
        [1] = OP_ADD, [2] = OP_SUB, [3] = OP_UMUL24, [9] = OP_SMUL24, [10] = OP_MULTOP,
    };

    if (code >= 16) {
        take_two_floats(work, OP_FMUL, code);
        work->pack = (uint8_t)(code / 16 - 1);
    } else if (code == 14 || (code == 15 && mux_b < 4)) {
        work->operation = OP_FMOV;
        work->unpack_a = unpacking(mux_b);
        work->pack = (uint8_t)(code == 15 ? PACK_HIGH : mux_b / 4);
    } else if (code == 15 && mux_b == 7) {
        work->operation = OP_MOV;
    } else if (code == 15 && mux_b == 4 && mux_a == 0) {
        work->operation = OP_NOP;
    } else {
        work->operation = of_integers[code] ? of_integers[code] : OP_UNKNOWN;
    }
}

/* From four bits: 1 to 3 push a test's outcome, and the rest fold it into flag A. */
static void decode_flag_change(struct alu_work *work, unsigned int field)
{
    work->flag_test = (uint8_t)(field < 4 ? field : field / 4);
    work->flag_change = (uint8_t)(field < 4 ? FLAG_PUSH : FLAG_AND + field % 4);
}

static bool decode_conditions(struct instruction *out, unsigned int field)
{
    unsigned int group = field / 16, low = field % 16;

    if (group < 2) {
        decode_flag_change(group ? &out->mul : &out->add, low);
        return field != 16;
    }
    if (group < 4) {
        (group == 2 ? &out->add : &out->mul)->condition = (uint8_t)(IF_A + low / 4);
        decode_flag_change(group == 2 ? &out->mul : &out->add, low % 4);
        return true;
    }
    out->mul.condition = (uint8_t)(IF_A + group % 4);
    if (low < 4)
        out->add.condition = (uint8_t)(IF_A + low);
    else
        decode_flag_change(&out->add, low);
    return true;
}

/* Nothing public says what the combinations that this refuses do. */
static bool finish(struct alu_work *work)
{
    enum operation operation = work->operation;
    bool has_carry =
        operation == OP_ADD || operation == OP_SUB || operation == OP_MIN || operation == OP_FCMP;
    bool stored = work->to < PLACE_STORED;
    /* A spill puts its condition on both its data and its address. The address's is enough. */
    bool to_tmu = work->to == PLACE_TMUD || work->to == PLACE_TMUA || work->to == PLACE_TMUAU;

    if (operation == OP_NOP)
        return work->flag_test == TEST_NONE;
    work->plain = stored && !work->pack && !work->condition && !work->flag_test;
    return operation != OP_UNKNOWN && work->to != UNKNOWN_PLACE &&
           (work->flag_test != TEST_CARRY || has_carry) &&
           (operation != OP_FCMP || work->to == PLACE_NOWHERE) && (stored || !work->pack) &&
           (stored || to_tmu || !work->condition);
}

static bool is_simple(const struct alu_work *work)
{
    return !work->operation || (work->plain && !work->unpack_a && !work->unpack_b);
}

static bool decode_branch(uint64_t word, struct instruction *out)
{
    out->signals = SIGNAL_BRANCH;
    out->branch = (struct branch){
        .offset = bits(word, 31, 24) << 24 | bits(word, 55, 35) << 3,
        .when = (uint8_t)bits(word, 34, 32),
        .heeds = (uint8_t)bits(word, 22, 21),
        .code_to = (uint8_t)bits(word, 13, 12),
        .moves_uniforms = bits(word, 14, 14),
        .uniforms_to = (uint8_t)bits(word, 17, 15),
    };
    return bits(word, 57, 56) == 2 && out->branch.when != 1 &&
           out->branch.heeds <= HEED_LIVE_LANES && out->branch.code_to <= BRANCH_RELATIVE &&
           (!out->branch.moves_uniforms || out->branch.uniforms_to <= BRANCH_RELATIVE);
}

/* The others serve varyings, the tile buffer, textures and moves across lanes. */
static unsigned int signals_of(unsigned int field)
{
    if (field < 8)
        return KNOWN | (field & (SIGNAL_THRSW | SIGNAL_LDUNIF)) |
               (field & 4 ? SIGNAL_LDTMU | ADDRESSED : 0);
    switch (field) {
    case 12: return KNOWN | SIGNAL_LDUNIF | ADDRESSED;
    case 13: return KNOWN | SIGNAL_LDUNIF | ADDRESSED | SIGNAL_THRSW;
    case 15: return KNOWN | IMMEDIATE;
    case 24: return KNOWN | SIGNAL_LDUNIFA;
    case 25: return KNOWN | SIGNAL_LDUNIFA | ADDRESSED;
    case 31: return KNOWN | SIGNAL_LDTMU | ADDRESSED | IMMEDIATE;
    default: return 0;
    }
}

bool instruction_decode(uint64_t word, struct instruction *out)
{
    unsigned int signals = signals_of(bits(word, 57, 53));
    bool immediate = signals & IMMEDIATE;

    *out = (struct instruction){.uniform_to = PLACE_R5};
    if (bits(word, 63, 58) == 0)
        return decode_branch(word, out);
    if (!signals || (immediate && bits(word, 5, 0) >= IMMEDIATES))
        return false;

    out->signals = signals & (KNOWN - 1);
    if (signals & ADDRESSED) {
        uint8_t to = destination(bits(word, 52, 52), bits(word, 51, 46));

        if (to == UNKNOWN_PLACE)
            return false;
        *(signals & SIGNAL_LDTMU ? &out->tmu_to : &out->uniform_to) = to;
    } else if (!decode_conditions(out, bits(word, 52, 46))) {
        return false;
    }

    decode_add(&out->add, bits(word, 31, 24), bits(word, 14, 12), bits(word, 17, 15));
    out->add.a = source(word, bits(word, 14, 12), immediate);
    out->add.b = source(word, bits(word, 17, 15), immediate);
    out->add.to = destination(bits(word, 44, 44), bits(word, 37, 32));

    decode_mul(&out->mul, bits(word, 63, 58), bits(word, 20, 18), bits(word, 23, 21));
    out->mul.a = source(word, bits(word, 20, 18), immediate);
    out->mul.b = source(word, bits(word, 23, 21), immediate);
    out->mul.to = destination(bits(word, 45, 45), bits(word, 43, 38));
    if (!finish(&out->add) || !finish(&out->mul))
        return false;
    out->in_place = is_simple(&out->add) && is_simple(&out->mul) &&
                    (!out->add.operation || !out->mul.operation ||
                     (out->add.to != out->mul.a && out->add.to != out->mul.b));
    return true;
}
