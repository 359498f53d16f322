// SPDX-License-Identifier: Apache-2.0
// The BCM2835's interrupt controller, behind the BCM2836's for each core. Neither knows of a secure
// world, but Linux leaves the FIQ unused, and any one line can be routed to it while disabled.
#include "armctrl.h"

#include <secure/device.h>
#include <secure/memory.h>

#include "board.h"
#include "cpu.h"
#include "kernel.h"

#define ARMCTRL ((volatile void *)0x3f00b000)
#define FIQ_CONTROL 0x20c
#define FIQ_CONTROL_ENABLE (1u << 7)

#define LOCAL ((volatile void *)0x40000000)
#define GPU_ROUTING 0x0c
#define GPU_ROUTING_IRQ_CORE 3u
#define GPU_ROUTING_FIQ_CORE(core) ((core) << 2)
#define TIMER_CONTROL(core) (0x40 + 4 * (core))
#define TIMER_CONTROL_CNTPS_FIQ (1u << 4)
#define MAILBOX_CONTROL(core) (0x50 + 4 * (core))
#define FIQ_SOURCE(core) (0x70 + 4 * (core))
#define FIQ_SOURCE_GPU (1u << 8)

#define BANKS 3

static const struct {
    uint16_t enable, disable;
    uint8_t first_fiq, lines;
} banks[BANKS] = {{0x218, 0x224, 64, 8}, {0x210, 0x21c, 0, 32}, {0x214, 0x220, 32, 32}};

static bool was_enabled[BANKS * 32];

void armctrl_start(void)
{
    mmu_must_map((uintptr_t)ARMCTRL, (uintptr_t)ARMCTRL + SECURE_PAGE_BYTES, MAP_DEVICE);
    mmu_must_map((uintptr_t)LOCAL, (uintptr_t)LOCAL + SECURE_PAGE_BYTES, MAP_DEVICE);
}

static void route_to_fiq(unsigned line, unsigned core)
{
    uint32_t irq_core = secure_read32(LOCAL, GPU_ROUTING) & GPU_ROUTING_IRQ_CORE;

    secure_write32(LOCAL, GPU_ROUTING, irq_core | GPU_ROUTING_FIQ_CORE(core));
    secure_write32(ARMCTRL, FIQ_CONTROL,
                   FIQ_CONTROL_ENABLE | (banks[line / 32].first_fiq + line % 32));
    secure_read32(ARMCTRL, FIQ_CONTROL); // So that the write has arrived
}

static void unroute(void)
{
    secure_write32(ARMCTRL, FIQ_CONTROL, 0);
    secure_read32(ARMCTRL, FIQ_CONTROL);
}

bool irq_exists(unsigned line)
{
    return line / 32 < BANKS && line % 32 < banks[line / 32].lines;
}

// The pending registers show only enabled lines.
bool irq_is_pending(unsigned line)
{
    unsigned core = cpu_number();
    bool is_pending;

    route_to_fiq(line, core);
    is_pending = secure_read32(LOCAL, FIQ_SOURCE(core)) & FIQ_SOURCE_GPU;
    unroute();
    return is_pending;
}

void irq_take(unsigned line)
{
    was_enabled[line] = secure_read32(ARMCTRL, banks[line / 32].enable) >> line % 32 & 1;
    secure_write32(ARMCTRL, banks[line / 32].disable, 1u << line % 32);
}

void irq_give_back(unsigned line)
{
    if (was_enabled[line])
        secure_write32(ARMCTRL, banks[line / 32].enable, 1u << line % 32);
}

void irq_sleep(unsigned line)
{
    unsigned core = cpu_number();
    uint32_t timers = secure_read32(LOCAL, TIMER_CONTROL(core));
    uint32_t mailboxes = secure_read32(LOCAL, MAILBOX_CONTROL(core));

    // Or Linux's next tick or IPI, which stays pending, would end every sleep at once.
    secure_write32(LOCAL, TIMER_CONTROL(core), TIMER_CONTROL_CNTPS_FIQ);
    secure_write32(LOCAL, MAILBOX_CONTROL(core), 0);
    if (line != IRQ_NONE)
        route_to_fiq(line, core);
    cpu_sleep();
    unroute();
    secure_write32(LOCAL, MAILBOX_CONTROL(core), mailboxes);
    secure_write32(LOCAL, TIMER_CONTROL(core), timers);
}
