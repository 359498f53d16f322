// SPDX-License-Identifier: Apache-2.0
// A line that is taken is in secure group 1, and is enabled only during a sleep. So it never
// interrupts Linux, which can neither see nor change it.
#include "gicv3.h"

#include <secure/device.h>

#include "board.h"
#include "cpu.h"
#include "kernel.h"

#define GICD ((volatile uint8_t *)0x08000000)
#define GICD_BYTES 0x10000
#define GICR ((volatile uint8_t *)0x080a0000)
#define GICR_STRIDE 0x20000
#define GICR_SGI_FRAME 0x10000

#define GICD_CTLR 0x0000
#define GICD_CTLR_ENABLE_GRP1S (1u << 2)
#define GICD_CTLR_RWP (1u << 31)
#define GICD_IROUTER 0x6000
// The distributor and a redistributor's SGI frame have these alike.
#define IGROUPR 0x0080
#define ISENABLER 0x0100
#define ICENABLER 0x0180
#define ISPENDR 0x0200
#define ICPENDR 0x0280
#define IPRIORITYR 0x0400
#define IGRPMODR 0x0d00

#define SECURE_TIMER 29
#define FIRST_SPI 32
#define SECURE_PRIORITY 0x10
#define NON_SECURE_PRIORITIES 0x80

static struct {
    uint64_t route;
    uint8_t priority;
    bool is_enabled;
} of_linux[IRQ_LINES];

static bool read_bit(volatile uint8_t *frame, size_t bank, unsigned line)
{
    return secure_read32(frame, bank + line / 32 * 4) >> line % 32 & 1;
}

// For the registers in which a 1 acts and a 0 does nothing.
static void strike_bit(volatile uint8_t *frame, size_t bank, unsigned line)
{
    secure_write32(frame, bank + line / 32 * 4, 1u << line % 32);
}

static void change_bit(volatile uint8_t *frame, size_t bank, unsigned line, bool value)
{
    size_t offset = bank + line / 32 * 4;
    uint32_t others = secure_read32(frame, offset) & ~(1u << line % 32);

    secure_write32(frame, offset, others | (uint32_t)value << line % 32);
}

static void set_group(volatile uint8_t *frame, unsigned line, bool is_secure, uint8_t priority)
{
    change_bit(frame, IGROUPR, line, !is_secure);
    change_bit(frame, IGRPMODR, line, is_secure);
    frame[IPRIORITYR + line] = priority;
}

static volatile uint64_t *route_of(unsigned line)
{
    return (volatile uint64_t *)(GICD + GICD_IROUTER) + line;
}

static void disable(unsigned line)
{
    strike_bit(GICD, ICENABLER, line);
    while (secure_read32(GICD, GICD_CTLR) & GICD_CTLR_RWP)
        continue;
}

void gicv3_start(void)
{
    mmu_must_map((uintptr_t)GICD, (uintptr_t)GICD + GICD_BYTES, MAP_DEVICE);
    mmu_must_map((uintptr_t)GICR, (uintptr_t)GICR + MAX_CORES * GICR_STRIDE, MAP_DEVICE);
    secure_write32(GICD, GICD_CTLR, secure_read32(GICD, GICD_CTLR) | GICD_CTLR_ENABLE_GRP1S);
}

bool irq_exists(unsigned line)
{
    return line >= FIRST_SPI && line < IRQ_LINES;
}

bool irq_is_pending(unsigned line)
{
    if (!read_bit(GICD, ISPENDR, line))
        return false;
    strike_bit(GICD, ICPENDR, line); // An edge counts once. A level stays while it is asserted
    return true;
}

void irq_take(unsigned line)
{
    of_linux[line].route = *route_of(line);
    of_linux[line].priority = GICD[IPRIORITYR + line];
    of_linux[line].is_enabled = read_bit(GICD, ISENABLER, line);
    disable(line);
    set_group(GICD, line, true, SECURE_PRIORITY);
    disable(line); // Until the line was secure, Linux could enable it again
}

void irq_give_back(unsigned line)
{
    *route_of(line) = of_linux[line].route;
    set_group(GICD, line, false, of_linux[line].priority);
    if (of_linux[line].is_enabled)
        strike_bit(GICD, ISENABLER, line);
}

void irq_sleep(unsigned line)
{
    volatile uint8_t *own = GICR + cpu_number() * GICR_STRIDE + GICR_SGI_FRAME;
    uint64_t mask = READ_SYSREG(icc_pmr_el1);

    set_group(own, SECURE_TIMER, true, SECURE_PRIORITY);
    strike_bit(own, ISENABLER, SECURE_TIMER);
    if (line != IRQ_NONE) {
        *route_of(line) = cpu_number();
        strike_bit(GICD, ISENABLER, line);
    }
    // Or Linux's next tick, which stays pending, would end every sleep at once.
    WRITE_SYSREG(icc_pmr_el1, NON_SECURE_PRIORITIES);
    cpu_sleep();
    WRITE_SYSREG(icc_pmr_el1, mask);
    if (line != IRQ_NONE)
        disable(line);
}
