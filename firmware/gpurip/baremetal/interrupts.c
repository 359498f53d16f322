// SPDX-License-Identifier: Apache-2.0
// The virtual timer and the GICv3, whose lines TF-A has left to the normal world.
#include <gpurip/virt.h>

#include "machine.h"

#define GICD 0x08000000
#define GICD_CTLR (GICD + 0x0000)
#define GICD_CTLR_GROUP_1_ROUTED 0x12u
#define GICD_CTLR_RWP (1u << 31)
#define GICD_IROUTER (GICD + 0x6000)
#define GICR_SGI_FRAME 0x080b0000
// The distributor and a redistributor's SGI frame have these alike.
#define ISENABLER 0x0100
#define ICENABLER 0x0180
#define ISPENDR 0x0200
#define IPRIORITYR 0x0400

#define TIMER_LINE 27
#define PRIORITY 0xa0
#define CNTV_CTL_ENABLE 1
#define US_PER_S 1000000

static uintptr_t word_of(uintptr_t bank, unsigned line)
{
    return bank + line / 32 * 4;
}

static void strike(uintptr_t bank, unsigned line)
{
    write32(word_of(bank, line), 1u << line % 32);
}

static void await_distributor(void)
{
    while (read32(GICD_CTLR) & GICD_CTLR_RWP)
        continue;
}

void interrupts_start(void)
{
    WRITE_SYSREG(cntv_ctl_el0, 0);
    WRITE_SYSREG(icc_sre_el1, 1);
    write32(GICD_CTLR, GICD_CTLR_GROUP_1_ROUTED);
    await_distributor();
    ((volatile uint8_t *)GICD + IPRIORITYR)[VIRT_GPU_LINE] = PRIORITY;
    ((volatile uint64_t *)GICD_IROUTER)[VIRT_GPU_LINE] = 0;
    ((volatile uint8_t *)GICR_SGI_FRAME + IPRIORITYR)[TIMER_LINE] = PRIORITY;
    strike(GICR_SGI_FRAME + ISENABLER, TIMER_LINE);
    WRITE_SYSREG(icc_pmr_el1, 0xff);
    WRITE_SYSREG(icc_igrpen1_el1, 1);
}

uint64_t timer_now_us(void)
{
    uint64_t ticks = READ_SYSREG(cntvct_el0), hz = READ_SYSREG(cntfrq_el0);

    return ticks / hz * US_PER_S + ticks % hz * US_PER_S / hz;
}

static bool is_gpu_asserted(void)
{
    return read32(word_of(GICD + ISPENDR, VIRT_GPU_LINE)) >> VIRT_GPU_LINE % 32 & 1;
}

bool sleep_until(uint64_t deadline_us, bool hears_gpu)
{
    uint64_t hz = READ_SYSREG(cntfrq_el0);
    bool is_late, is_asserted;

    WRITE_SYSREG(cntv_cval_el0,
                 deadline_us / US_PER_S * hz + deadline_us % US_PER_S * hz / US_PER_S + 1);
    WRITE_SYSREG(cntv_ctl_el0, CNTV_CTL_ENABLE);
    if (hears_gpu)
        strike(GICD + ISENABLER, VIRT_GPU_LINE);
    for (;;) {
        is_late = timer_now_us() >= deadline_us;
        is_asserted = hears_gpu && is_gpu_asserted();
        if (is_late || is_asserted)
            break;
        __asm__ volatile("dsb sy; wfi" ::: "memory");
    }
    WRITE_SYSREG(cntv_ctl_el0, 0);
    strike(GICD + ICENABLER, VIRT_GPU_LINE);
    await_distributor();
    return is_asserted;
}
