/* SPDX-License-Identifier: Apache-2.0 */
#include "interrupts.h"

#include "thumb.h"

/* By physical address. The board's lines are the GIC's second 32. */
#define GIC_SET_ENABLE 0x08001104
#define GIC_CLEAR_ENABLE 0x08001184
#define GIC_ACTIVE 0x08001304
#define GIC_CONFIG 0x08001c08
#define GIC_END_OF_INTERRUPT 0x08002010
#define GIC_FIRST_BOARD_LINE 32

#define WORD_ACCESS_MASK 0x0d600000 /* with no write-back */
#define WORD_ACCESS 0x05000000
#define DEVICE_LINES (~(1u << DOORBELL_LINE))

static struct ark_hand_off *hand_off;
static uint32_t pending, active, own_pending;

/* The lines are levels: one that is still high pends again. */
static void listen(void)
{
    uint32_t heard = hand_off->lines_enabled & ~pending & ~active & DEVICE_LINES;

    NVIC_DISABLE = ~heard & DEVICE_LINES;
    NVIC_CLEAR_PENDING = heard;
    NVIC_ENABLE = heard;
}

void interrupts_take_over(struct ark_hand_off *off)
{
    hand_off = off;
    pending = active = own_pending = 0;
    listen();
}

void interrupts_hand_back(void)
{
    NVIC_DISABLE = DEVICE_LINES;
}

void interrupts_raise(unsigned line)
{
    if (line >= ARK_LINE_TICK) {
        own_pending |= 1u << (line - ARK_LINE_TICK);
        return;
    }
    pending |= 1u << line;
    NVIC_DISABLE = 1u << line;
}

bool interrupts_are_pending(void)
{
    return pending | own_pending;
}

unsigned interrupts_take(void)
{
    uint32_t *from = pending ? &pending : &own_pending;
    unsigned number = __builtin_ctz(*from);

    *from &= *from - 1;
    if (from == &own_pending)
        return ARK_LINE_TICK + number;
    active |= 1u << number;
    return number;
}

/* Registers are mapped by small pages. Returns 0 for anything else. */
static uint32_t physical_address(uint32_t address)
{
    if (!hand_off->page_table)
        return address;

    uint32_t entry = AT(hand_off->page_table + 4 * (address >> 20));

    if ((entry & 3) != 1)
        return 0;
    entry = AT((entry & ~0x3ffu) + hand_off->linear_offset + 4 * bits(address, 12, 8));
    return entry & 2 ? (entry & ~0xfffu) | bits(address, 0, 12) : 0;
}

static bool read_gic(uint32_t address, uint32_t *value)
{
    if (address == GIC_SET_ENABLE || address == GIC_CLEAR_ENABLE)
        *value = hand_off->lines_enabled;
    else if (address == GIC_ACTIVE)
        *value = active;
    else if (address == GIC_CONFIG || address == GIC_CONFIG + 4)
        *value = hand_off->line_config[(address - GIC_CONFIG) / 4];
    else
        return false;
    return true;
}

static bool write_gic(uint32_t address, uint32_t value)
{
    if (address == GIC_SET_ENABLE)
        hand_off->lines_enabled |= value;
    else if (address == GIC_CLEAR_ENABLE)
        hand_off->lines_enabled &= ~value;
    else if (address == GIC_END_OF_INTERRUPT && value - GIC_FIRST_BOARD_LINE < 32)
        active &= ~(1u << (value - GIC_FIRST_BOARD_LINE));
    else
        return false;
    pending &= hand_off->lines_enabled;
    listen();
    return true;
}

bool interrupts_emulate_access(struct ark_frame *guest, uint32_t address)
{
    uint32_t word = AT(guest->r[GUEST_PC]), t = bits(word, 12, 4);

    if ((word & WORD_ACCESS_MASK) != WORD_ACCESS || t == GUEST_PC)
        return false;
    address = physical_address(address);
    if (!(bits(word, 20, 1) ? read_gic(address, &guest->r[t]) : write_gic(address, guest->r[t])))
        return false;
    guest->r[GUEST_PC] += 4;
    return true;
}
