// SPDX-License-Identifier: GPL-2.0
// The tracepoints through which drivers are seen.
#include <linux/dma-mapping.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/irq.h>
#include <linux/scatterlist.h>
#include <linux/stacktrace.h>
#include <linux/tracepoint.h>

#include "recorder.h"

#define WINDOWS_MAX 8
// No log_*_mmio function is longer.
#define LOGGER_BYTES 0x200

static struct range windows[WINDOWS_MAX];
static size_t window_count;

// An interrupt is noted only once its handler touches a watched register.
struct handler {
    unsigned int irq;
    bool running, noted;
};
static DEFINE_PER_CPU(struct handler, handlers);

int probes_watch_no_lock(phys_addr_t base, u64 size)
{
    if (!size) {
        window_count = 0;
        return 0;
    }
    if (window_count == WINDOWS_MAX)
        return -ENOSPC;
    windows[window_count++] = (struct range){base, base + size - 1};
    return 0;
}

// Asks the MMU, so interrupts must be off.
static phys_addr_t physical_address(const volatile void __iomem *address)
{
    u64 result;

    asm volatile("at s1e1r, %0; isb" : : "r"(address));
    result = read_sysreg_par();
    if (result & SYS_PAR_EL1_F)
        return 0;
    return (result & GENMASK_ULL(47, PAGE_SHIFT)) | offset_in_page(address);
}

static bool is_watched(phys_addr_t address)
{
    for (size_t i = 0; i < window_count; i++)
        if (windows[i].start <= address && address <= windows[i].end)
            return true;
    return false;
}

// The tracepoints give the start of the caller's function, not the place in it.
static void find_sites(struct note *note, const void *logger)
{
    unsigned long frames[8];
    unsigned int depth = stack_trace_save(frames, ARRAY_SIZE(frames), 0);

    for (unsigned int i = 0; i + 2 < depth; i++) {
        if (frames[i] - (unsigned long)logger < LOGGER_BYTES) {
            note->sites[0] = frames[i + 1];
            note->sites[1] = frames[i + 2];
        }
    }
}

static void note_access(enum note_kind kind, const volatile void __iomem *at, u64 value, u8 bits,
                        const void *logger)
{
    struct handler *handler;
    phys_addr_t address;

    guard(raw_spinlock_irqsave)(&recorder_lock);
    if (!recording)
        return;
    address = physical_address(at);
    if (!is_watched(address))
        return;
    handler = this_cpu_ptr(&handlers);
    if (handler->running && !handler->noted) {
        note_no_lock(NOTE_INTERRUPT, 0, irqd_to_hwirq(irq_get_irq_data(handler->irq)), 0);
        handler->noted = true;
    }
    if (kind == NOTE_WRITE)
        regions_hand_over_no_lock(value);
    find_sites(note_no_lock(kind, address, value, bits / BITS_PER_BYTE), logger);
}

static void on_write(void *data, unsigned long caller, unsigned long outer, u64 value, u8 bits,
                     volatile void __iomem *address)
{
    note_access(NOTE_WRITE, address, value, bits, log_write_mmio);
}

static void on_read(void *data, unsigned long caller, unsigned long outer, u64 value, u8 bits,
                    const volatile void __iomem *address)
{
    note_access(NOTE_READ, address, value, bits, log_post_read_mmio);
}

static void on_handler_entry(void *data, int irq, struct irqaction *action)
{
    *this_cpu_ptr(&handlers) = (struct handler){irq, .running = true};
}

static void on_handler_exit(void *data, int irq, struct irqaction *action, int result)
{
    if (this_cpu_ptr(&handlers)->noted && result != IRQ_NONE) {
        guard(raw_spinlock_irqsave)(&recorder_lock);
        regions_look_no_lock();
    }
    *this_cpu_ptr(&handlers) = (struct handler){};
}

static void on_alloc(void *data, struct device *device, void *cpu, dma_addr_t bus, size_t size,
                     enum dma_data_direction direction, gfp_t flags, unsigned long attributes)
{
    guard(raw_spinlock_irqsave)(&recorder_lock);
    if (cpu)
        region_add_no_lock(bus, cpu, size, direction, true);
}

static void on_free(void *data, struct device *device, void *cpu, dma_addr_t bus, size_t size,
                    enum dma_data_direction direction, unsigned long attributes)
{
    guard(raw_spinlock_irqsave)(&recorder_lock);
    region_remove_no_lock(bus, true);
}

static void on_map(void *data, struct device *device, phys_addr_t physical, dma_addr_t bus,
                   size_t size, enum dma_data_direction direction, unsigned long attributes)
{
    guard(raw_spinlock_irqsave)(&recorder_lock);
    if (bus != DMA_MAPPING_ERROR)
        region_add_no_lock(bus, phys_to_virt(physical), size, direction, false);
}

static void on_unmap(void *data, struct device *device, dma_addr_t bus, size_t size,
                     enum dma_data_direction direction, unsigned long attributes)
{
    guard(raw_spinlock_irqsave)(&recorder_lock);
    region_remove_no_lock(bus, false);
}

static void on_map_list(void *data, struct device *device, struct scatterlist *list, int count,
                        int mapped, enum dma_data_direction direction, unsigned long attributes)
{
    for (; mapped--; list = sg_next(list))
        on_map(data, device, sg_phys(list), sg_dma_address(list), sg_dma_len(list), direction, 0);
}

static void on_unmap_list(void *data, struct device *device, struct scatterlist *list, int count,
                          enum dma_data_direction direction, unsigned long attributes)
{
    for (; count--; list = sg_next(list))
        on_unmap(data, device, sg_dma_address(list), sg_dma_len(list), direction, 0);
}

static struct probe {
    const char *name;
    void *function;
    struct tracepoint *attached;
} probes[] = {
    {"rwmmio_write", on_write},
    {"rwmmio_post_read", on_read},
    {"irq_handler_exit", on_handler_exit},
    {"irq_handler_entry", on_handler_entry},
    {"dma_free", on_free},
    {"dma_alloc", on_alloc},
    {"dma_unmap_page", on_unmap},
    {"dma_map_page", on_map},
    {"dma_unmap_sg", on_unmap_list},
    {"dma_map_sg", on_map_list},
};

// Most of these tracepoints are not exported, so they are looked up by name.
static void attach(struct tracepoint *tracepoint, void *data)
{
    struct probe *probe = data;

    if (!strcmp(tracepoint->name, probe->name) &&
        !tracepoint_probe_register(tracepoint, probe->function, NULL))
        probe->attached = tracepoint;
}

int probes_init(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(probes); i++) {
        for_each_kernel_tracepoint(attach, &probes[i]);
        if (!probes[i].attached) {
            pr_err("driverlet_recorder: this kernel has no tracepoint %s\n", probes[i].name);
            probes_exit();
            return -ENOENT;
        }
    }
    return 0;
}

void probes_exit(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(probes); i++)
        if (probes[i].attached)
            tracepoint_probe_unregister(probes[i].attached, probes[i].function, NULL);
    tracepoint_synchronize_unregister();
}
