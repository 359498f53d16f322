// SPDX-License-Identifier: Apache-2.0
// It names registers by number, so as not to share a mistake with v3d.h.
#include "fake_gpu.h"

#include <assert.h>
#include <gpurip/preemption_timer.h>
#include <stdlib.h>
#include <string.h>

#define BUS_ADDRESS 0x40000000u
#define TLB_PAGES 256
#define CSD_DONE 0x80u
#define MMU_INVALID 0x10u
#define MMU_VIOLATION 0x20u

struct fake fake;

static uint8_t *memory;
static size_t memory_bytes;

static struct {
    uint32_t status[2], unmasked[2], table_frame, mmu_control, cfg1, cfg6;
    uint32_t tlb[TLB_PAGES];
    uint32_t jobs;
    enum fault fault;
    bool is_running;
    uint64_t done_us;
} gpu;

void fake_power_on(void)
{
    assert(!fake.is_held && !fake.allocations);
    memset(&gpu, 0, sizeof(gpu));
    fake = (struct fake){.job_us = 1000, .now_us = 1, .largest_allocation = SIZE_MAX};
    port_preempt_at(PORT_NEVER);
}

static uint32_t *at_bus_address(uint64_t address)
{
    assert(address >= BUS_ADDRESS && address - BUS_ADDRESS < memory_bytes);
    return (uint32_t *)(memory + (address - BUS_ADDRESS));
}

static uint32_t *entry_of(uint32_t address)
{
    assert(gpu.mmu_control & 1);
    return at_bus_address((uint64_t)gpu.table_frame * 4096 + address / 4096 * 4);
}

static uint32_t *translate(uint32_t address, bool writes)
{
    static uint32_t scratch;
    uint32_t page = address / 4096, entry = *entry_of(address);

    if (page < TLB_PAGES)
        entry = gpu.tlb[page] = gpu.tlb[page] ? gpu.tlb[page] : entry;
    if (entry >> 28 & 1 && (!writes || entry >> 29 & 1))
        return at_bus_address((uint64_t)(entry & 0xffffff) * 4096 + (address & 0xffc));
    gpu.status[PORT_HUB] |= entry >> 28 & 1 ? MMU_VIOLATION : MMU_INVALID;
    return &scratch;
}

static void compute(void)
{
    uint32_t source = *translate(gpu.cfg6, false), target = *translate(gpu.cfg6 + 4, false);
    uint32_t factor = *translate(gpu.cfg6 + 8, false);
    uint32_t addend = gpu.cfg1 + (fake.spare_address ? *translate(fake.spare_address, false) : 0);

    if (gpu.fault == INVALIDATE_ENTRY || gpu.fault == MISDIRECT_ENTRY) {
        *entry_of(source) = gpu.fault == MISDIRECT_ENTRY ? *entry_of(gpu.cfg6) : 0;
        memset(gpu.tlb, 0, sizeof(gpu.tlb));
    }
    for (uint32_t i = 0; i < 4 * JOB_WORDS; i += 4)
        *translate(target + i, true) = *translate(source + i, false) * factor + addend;
    if (gpu.fault == WRITE_SPARE)
        *translate(fake.spare_address, true) = 1;
}

static bool will_end(void)
{
    return gpu.is_running && gpu.fault != HANG && gpu.fault != RUN_FOR_EVER;
}

static void pass_time_until(uint64_t time_us)
{
    if (time_us > fake.now_us)
        fake.now_us = time_us;
    if (!will_end() || fake.now_us < gpu.done_us)
        return;
    gpu.is_running = false;
    compute();
    gpu.status[PORT_CORE] |= gpu.fault == WRONG_STATUS ? CSD_DONE | 4 : CSD_DONE;
}

static void start_job(void)
{
    bool is_faulty = gpu.jobs++ == fake.faulty_job && fake.faults_left;

    fake.faults_left -= is_faulty;
    fake.jobs_started++;
    gpu.fault = is_faulty ? fake.fault : NO_FAULT;
    gpu.is_running = true;
    gpu.done_us = fake.now_us + fake.job_us;
}

static void access_register(void)
{
    assert(fake.is_held);
    fake.accesses++;
    pass_time_until(fake.now_us + 20);
}

uint32_t port_read(enum port_bank bank, uint32_t offset)
{
    access_register();
    if (bank == PORT_BRIDGE)
        return 0x200;
    if (offset == 0x50)
        return gpu.status[bank];
    if (bank == PORT_HUB)
        return offset == 0x0c ? 0x000e1124 : 0;
    if (offset == 0x30)
        return gpu.fault == STICK_CACHE || fake.now_us < gpu.done_us + fake.settling_us;
    if (offset == 0x930 && gpu.is_running && gpu.fault != HANG)
        return (gpu.done_us - fake.now_us) / 300000;
    return 0;
}

static void write_hub(uint32_t offset, uint32_t value)
{
    if (offset == 0x1204)
        gpu.table_frame = value;
    if (offset == 0x1200)
        gpu.mmu_control = value;
    if (offset == 0x1200 && value & 4)
        memset(gpu.tlb, 0, sizeof(gpu.tlb));
}

void port_write(enum port_bank bank, uint32_t offset, uint32_t value)
{
    access_register();
    if (bank == PORT_BRIDGE) {
        if (offset == 8 && value) {
            memset(&gpu, 0, sizeof(gpu));
            fake.resets++;
        }
    } else if (offset == 0x58) {
        gpu.status[bank] &= ~value;
    } else if (offset == 0x60) {
        gpu.unmasked[bank] &= ~value;
    } else if (offset == 0x64) {
        gpu.unmasked[bank] |= value;
    } else if (bank == PORT_HUB) {
        write_hub(offset, value);
    } else if (offset == CSD_CFG0) {
        start_job();
    } else if (offset == CSD_CFG1) {
        gpu.cfg1 = value;
    } else if (offset == CSD_CFG6) {
        gpu.cfg6 = value;
    }
}

const char *port_acquire(size_t size, struct port_memory *given)
{
    assert(!fake.is_held);
    if (fake.is_taken)
        return "Taken.";
    memory = memset(malloc(size), 0xff, size);
    memory_bytes = size;
    fake.is_held = true;
    fake.acquisitions++;
    *given = (struct port_memory){memory, BUS_ADDRESS};
    return NULL;
}

void port_release(void)
{
    assert(fake.is_held && !gpu.is_running && !gpu.mmu_control && !gpu.cfg6);
    free(memory);
    fake.is_held = false;
}

uint64_t port_now_us(void)
{
    return fake.now_us;
}

static bool is_asserted(void)
{
    return gpu.fault != LOSE_INTERRUPT &&
           (gpu.status[0] & gpu.unmasked[0] || gpu.status[1] & gpu.unmasked[1]);
}

bool port_await_interrupt(uint64_t deadline_us)
{
    if (fake.stall_us) {
        fake.now_us += fake.stall_us;
        gpu.done_us += fake.stall_us;
        fake.stall_us = 0;
    }
    if (!is_asserted())
        port_sleep(will_end() && gpu.done_us < deadline_us ? gpu.done_us : deadline_us);
    return is_asserted();
}

void port_sleep(uint64_t deadline_us)
{
    pass_time_until(preemption_timer_cut(deadline_us));
}

void *port_alloc(size_t size)
{
    if (size > fake.largest_allocation)
        return NULL;
    fake.allocations++;
    return malloc(size);
}

void port_free(void *allocated)
{
    fake.allocations -= !!allocated;
    free(allocated);
}

uint64_t port_peak_cpu_bytes(void)
{
    return 1234;
}

// The service has its own.
__attribute__((weak)) void port_put(char character)
{
    if (fake.report_bytes < sizeof(fake.report) - 1)
        fake.report[fake.report_bytes++] = character;
}
