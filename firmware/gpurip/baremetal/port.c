// SPDX-License-Identifier: Apache-2.0
// Bare metal. The GPU's memory lies below the program, and the heap between it and the bundle.
#include "port.h"

#include <gpurip/preemption_timer.h>
#include <gpurip/virt.h>
#include <string.h>

#include "bundle.h"
#include "heap.h"
#include "machine.h"

static struct heap heap;
static uintptr_t heap_peak;
static size_t gpu_bytes;

void port_start(void)
{
    heap_init(&heap, program_end, BUNDLE_START - (uintptr_t)program_end);
}

const char *port_acquire(size_t size, struct port_memory *memory)
{
    if (size > (uintptr_t)program_start - GPU_MEMORY_START)
        return "There is not so much memory for the GPU.";
    gpu_bytes = size;
    *memory = (struct port_memory){(uint8_t *)GPU_MEMORY_START, GPU_MEMORY_START};
    return NULL;
}

void port_release(void)
{
    memset((void *)GPU_MEMORY_START, 0, gpu_bytes);
}

uint32_t port_read(enum port_bank bank, uint32_t offset)
{
    return read32(VIRT_GPU_WINDOW + bank * VIRT_GPU_BANK_STRIDE + offset);
}

void port_write(enum port_bank bank, uint32_t offset, uint32_t value)
{
    write32(VIRT_GPU_WINDOW + bank * VIRT_GPU_BANK_STRIDE + offset, value);
}

uint64_t port_now_us(void)
{
    return timer_now_us();
}

bool port_await_interrupt(uint64_t deadline_us)
{
    return sleep_until(preemption_timer_cut(deadline_us), true);
}

void port_sleep(uint64_t deadline_us)
{
    sleep_until(preemption_timer_cut(deadline_us), false);
}

void *port_alloc(size_t size)
{
    uint8_t *memory = heap_take(&heap, size);

    if (memory && (uintptr_t)memory + size > heap_peak)
        heap_peak = (uintptr_t)memory + size;
    return memory;
}

void port_free(void *memory)
{
    if (memory)
        heap_give(&heap, memory);
}

// The program, its heap, and the recording where it lies in the bundle.
uint64_t port_peak_cpu_bytes(void)
{
    return heap_peak - (uintptr_t)program_start + bundle->recording_bytes;
}

void port_put(char character)
{
    uart_put(character);
}
