/* SPDX-License-Identifier: Apache-2.0 */
/* Writes Thumb-2 as ARMv7-M has it. Nothing sets the flags unless it is asked to. */
#ifndef THUMB_H
#define THUMB_H

#include <stdbool.h>
#include <stdint.h>

enum { SP = 13, LR, PC };
enum { IF_EQUAL = 0, IF_NO_OVERFLOW = 7, ALWAYS = 14 };
enum shift_type { LSL, LSR, ASR, ROR };
enum special_register { APSR = 0, PRIMASK = 16 };

/* With PC as the first operand ORR is MOV and ORN is MVN. With PC as the result, others compare. */
enum alu { AND, BIC, ORR, ORN, EOR, ADD = 8, ADC = 10, SBC, SUB = 13, RSB };

/* A load's or store's bits in its first halfword. */
enum access {
    STORE_BYTE = 0x000,
    STORE_HALF = 0x020,
    STORE_WORD = 0x040,
    LOAD = 0x010,
    LOAD_BYTE = LOAD | STORE_BYTE,
    LOAD_HALF = LOAD | STORE_HALF,
    LOAD_WORD = LOAD | STORE_WORD,
    LOAD_SIGNED_BYTE = 0x100 | LOAD_BYTE,
    LOAD_SIGNED_HALF = 0x100 | LOAD_HALF,
};

enum indexing { OFFSET, PRE_INDEXED, POST_INDEXED };

/* As both instruction sets encode it: an amount of 0 may mean 32, or RRX. */
struct shift {
    enum shift_type type;
    unsigned amount;
};
#define UNSHIFTED ((struct shift){LSL, 0})

struct thumb {
    uint16_t *at;
    unsigned instructions;
};

static inline uint32_t bits(uint32_t word, unsigned low, unsigned count)
{
    return word >> low & ((1u << count) - 1);
}

static inline uint32_t rotate_right(uint32_t value, unsigned by)
{
    return value >> (by & 31) | value << (-by & 31);
}

void thumb_16(struct thumb *out, uint32_t halfword);
void thumb_32(struct thumb *out, uint32_t first, uint32_t second);

/* The 12 bits that stand for `value`, or -1. Never a repeating pattern, which carries otherwise. */
int thumb_modified_immediate(uint32_t value);

void thumb_alu_immediate(struct thumb *out, enum alu op, bool sets_flags, unsigned d, unsigned n,
                         int modified);
void thumb_alu(struct thumb *out, enum alu op, bool sets_flags, unsigned d, unsigned n, unsigned m,
               struct shift shift);
void thumb_shift_by_register(struct thumb *out, enum shift_type type, bool sets_flags, unsigned d,
                             unsigned n, unsigned m);
void thumb_move(struct thumb *out, unsigned d, unsigned m);
void thumb_move_half(struct thumb *out, bool is_top, unsigned d, uint32_t half);
void thumb_constant(struct thumb *out, unsigned d, uint32_t value);

/* `amount` is from -4095 to 4095. */
void thumb_add_constant(struct thumb *out, unsigned d, unsigned n, int amount);

bool thumb_can_index(enum indexing indexing, int offset);
void thumb_access(struct thumb *out, enum access access, unsigned t, unsigned n,
                  enum indexing indexing, int offset);
void thumb_access_by_register(struct thumb *out, enum access access, unsigned t, unsigned n,
                              unsigned m, unsigned left_shift);
void thumb_access_pair(struct thumb *out, bool loads, unsigned t, unsigned t2, unsigned n,
                       enum indexing indexing, int offset);

/* Upwards from n, or downwards from below it. It takes two registers or more. */
void thumb_access_many(struct thumb *out, bool loads, bool is_upwards, unsigned n, bool writes_back,
                       uint32_t list);
void thumb_push(struct thumb *out, uint32_t list);
void thumb_pop(struct thumb *out, uint32_t list);

/* `opcode` is the first halfword of UBFX or one of its kin, and `last` their last five bits. */
enum { SSAT = 0xf300, SBFX = 0xf340, BFI = 0xf360, USAT = 0xf380, UBFX = 0xf3c0 };
void thumb_field(struct thumb *out, uint32_t opcode, unsigned d, unsigned n, unsigned low,
                 unsigned last);

void thumb_read_special(struct thumb *out, unsigned d, enum special_register special);
void thumb_write_special(struct thumb *out, enum special_register special, unsigned n);
void thumb_if_then(struct thumb *out, unsigned condition);

/* Jumps, unless `condition` holds, to where thumb_end_skip is next called. */
uint16_t *thumb_skip_unless(struct thumb *out, unsigned condition);
void thumb_end_skip(struct thumb *out, uint16_t *skip);

/* A branch that thumb_aim has yet to aim. One that links has no condition of its own. */
uint16_t *thumb_branch(struct thumb *out, unsigned condition, bool links);

/* `distance` is in bytes from the branch itself. Returns false, and leaves it, if that is too far.
 */
bool thumb_aim(uint16_t *branch, int32_t distance);

void thumb_trap(struct thumb *out, uint16_t number);

/* The number that thumb_trap gave it, or -1 if it is another instruction. */
int thumb_trap_number(const uint16_t *instruction);

#endif
