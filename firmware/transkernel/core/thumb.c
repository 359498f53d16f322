/* SPDX-License-Identifier: Apache-2.0 */
#include "thumb.h"

#define BRANCH_IS_UNCONDITIONAL 0x1000
#define BRANCH_LINKS 0x4000

void thumb_16(struct thumb *out, uint32_t halfword)
{
    *out->at++ = halfword;
    out->instructions++;
}

void thumb_32(struct thumb *out, uint32_t first, uint32_t second)
{
    *out->at++ = first;
    thumb_16(out, second);
}

static void with_12_bits(struct thumb *out, uint32_t first, unsigned d, uint32_t value)
{
    thumb_32(out, first | bits(value, 11, 1) << 10,
             bits(value, 8, 3) << 12 | d << 8 | bits(value, 0, 8));
}

static uint32_t split_amount(unsigned amount)
{
    return amount >> 2 << 12 | (amount & 3) << 6;
}

int thumb_modified_immediate(uint32_t value)
{
    if (value <= 0xff)
        return value;

    unsigned rotation = 8 + __builtin_clz(value);
    uint32_t byte = rotate_right(value, 32 - rotation);

    return byte <= 0xff ? (int)(rotation << 7 | (byte & 0x7f)) : -1;
}

void thumb_alu_immediate(struct thumb *out, enum alu op, bool sets_flags, unsigned d, unsigned n,
                         int modified)
{
    with_12_bits(out, 0xf000 | op << 5 | sets_flags << 4 | n, d, modified);
}

void thumb_alu(struct thumb *out, enum alu op, bool sets_flags, unsigned d, unsigned n, unsigned m,
               struct shift shift)
{
    thumb_32(out, 0xea00 | op << 5 | sets_flags << 4 | n,
             split_amount(shift.amount) | d << 8 | shift.type << 4 | m);
}

void thumb_shift_by_register(struct thumb *out, enum shift_type type, bool sets_flags, unsigned d,
                             unsigned n, unsigned m)
{
    thumb_32(out, 0xfa00 | type << 5 | sets_flags << 4 | n, 0xf000 | d << 8 | m);
}

void thumb_move(struct thumb *out, unsigned d, unsigned m)
{
    thumb_16(out, 0x4600 | (d & 8) << 4 | m << 3 | (d & 7));
}

void thumb_move_half(struct thumb *out, bool is_top, unsigned d, uint32_t half)
{
    with_12_bits(out, 0xf240 | is_top << 7 | half >> 12, d, half & 0xfff);
}

void thumb_constant(struct thumb *out, unsigned d, uint32_t value)
{
    int plain = thumb_modified_immediate(value), inverted = thumb_modified_immediate(~value);

    if (plain >= 0 || inverted >= 0) {
        thumb_alu_immediate(out, plain >= 0 ? ORR : ORN, false, d, PC,
                            plain >= 0 ? plain : inverted);
        return;
    }
    thumb_move_half(out, false, d, value & 0xffff);
    if (value >> 16)
        thumb_move_half(out, true, d, value >> 16);
}

void thumb_add_constant(struct thumb *out, unsigned d, unsigned n, int amount)
{
    with_12_bits(out, (amount < 0 ? 0xf2a0 : 0xf200) | n, d, amount < 0 ? -amount : amount);
}

bool thumb_can_index(enum indexing indexing, int offset)
{
    return offset >= -0xff && offset <= (indexing == OFFSET ? 0xfff : 0xff);
}

void thumb_access(struct thumb *out, enum access access, unsigned t, unsigned n,
                  enum indexing indexing, int offset)
{
    if (indexing == OFFSET && offset >= 0) {
        thumb_32(out, 0xf880 | access | n, t << 12 | offset);
        return;
    }
    thumb_32(out, 0xf800 | access | n,
             t << 12 | 0x800 | (indexing != POST_INDEXED) << 10 | (offset >= 0) << 9 |
                 (indexing != OFFSET) << 8 | (offset < 0 ? -offset : offset));
}

void thumb_access_by_register(struct thumb *out, enum access access, unsigned t, unsigned n,
                              unsigned m, unsigned left_shift)
{
    thumb_32(out, 0xf800 | access | n, t << 12 | left_shift << 4 | m);
}

void thumb_access_pair(struct thumb *out, bool loads, unsigned t, unsigned t2, unsigned n,
                       enum indexing indexing, int offset)
{
    thumb_32(out,
             0xe840 | (indexing != POST_INDEXED) << 8 | (offset >= 0) << 7 |
                 (indexing != OFFSET) << 5 | loads << 4 | n,
             t << 12 | t2 << 8 | (offset < 0 ? -offset : offset) / 4);
}

void thumb_access_many(struct thumb *out, bool loads, bool is_upwards, unsigned n, bool writes_back,
                       uint32_t list)
{
    thumb_32(out, (is_upwards ? 0xe880 : 0xe900) | writes_back << 5 | loads << 4 | n, list);
}

void thumb_push(struct thumb *out, uint32_t list)
{
    if (list & (list - 1))
        thumb_access_many(out, false, false, SP, true, list);
    else
        thumb_access(out, STORE_WORD, __builtin_ctz(list), SP, PRE_INDEXED, -4);
}

void thumb_pop(struct thumb *out, uint32_t list)
{
    if (list & (list - 1))
        thumb_access_many(out, true, true, SP, true, list);
    else
        thumb_access(out, LOAD_WORD, __builtin_ctz(list), SP, POST_INDEXED, 4);
}

void thumb_field(struct thumb *out, uint32_t opcode, unsigned d, unsigned n, unsigned low,
                 unsigned last)
{
    thumb_32(out, opcode | n, split_amount(low) | d << 8 | last);
}

void thumb_read_special(struct thumb *out, unsigned d, enum special_register special)
{
    thumb_32(out, 0xf3ef, 0x8000 | d << 8 | special);
}

void thumb_write_special(struct thumb *out, enum special_register special, unsigned n)
{
    thumb_32(out, 0xf380 | n, 0x8800 | special);
}

void thumb_if_then(struct thumb *out, unsigned condition)
{
    thumb_16(out, 0xbf08 | condition << 4);
}

uint16_t *thumb_skip_unless(struct thumb *out, unsigned condition)
{
    thumb_16(out, 0xd000 | (condition ^ 1) << 8);
    return out->at - 1;
}

void thumb_end_skip(struct thumb *out, uint16_t *skip)
{
    *skip |= (out->at - skip - 2) & 0xff;
}

uint16_t *thumb_branch(struct thumb *out, unsigned condition, bool links)
{
    if (condition == ALWAYS)
        thumb_32(out, 0xf000, 0x8000 | BRANCH_IS_UNCONDITIONAL | (links ? BRANCH_LINKS : 0));
    else
        thumb_32(out, 0xf000 | condition << 6, 0x8000);
    return out->at - 2;
}

bool thumb_aim(uint16_t *branch, int32_t distance)
{
    bool is_unconditional = branch[1] & BRANCH_IS_UNCONDITIONAL;
    int32_t reach = 1 << (is_unconditional ? 24 : 20), offset = distance - 4;
    uint32_t sign = offset < 0, j1, j2;

    if (offset < -reach || offset >= reach)
        return false;
    if (is_unconditional) {
        j1 = bits(offset, 23, 1) == sign;
        j2 = bits(offset, 22, 1) == sign;
        branch[0] = 0xf000 | sign << 10 | bits(offset, 12, 10);
    } else {
        j1 = bits(offset, 18, 1);
        j2 = bits(offset, 19, 1);
        branch[0] = (branch[0] & 0xfbc0) | sign << 10 | bits(offset, 12, 6);
    }
    branch[1] = (branch[1] & 0xd000) | j1 << 13 | j2 << 11 | bits(offset, 1, 11);
    return true;
}

void thumb_trap(struct thumb *out, uint16_t number)
{
    thumb_32(out, 0xf7f0 | number >> 12, 0xa000 | (number & 0xfff));
}

int thumb_trap_number(const uint16_t *instruction)
{
    if ((instruction[0] & 0xfff0) != 0xf7f0 || (instruction[1] & 0xf000) != 0xa000)
        return -1;
    return (instruction[0] & 0xf) << 12 | (instruction[1] & 0xfff);
}
