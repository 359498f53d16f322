// SPDX-License-Identifier: Apache-2.0
#include "gpu.h"

#include <string.h>

#include "registers.h"

#define BANK_BYTES 0x4000
#define MMU_REGISTERS_END 0x1300
#define JOB_TIMEOUT_US 10000000

static void forget_mappings(struct gpu *gpu)
{
    for (size_t index = 0; index < SPACE_MAPPINGS_MAX; index++) {
        port_free(gpu->shadows[index]);
        gpu->shadows[index] = NULL;
    }
    gpu->space.count = 0;
}

const char *gpu_start(struct gpu *gpu, bool returns_memory)
{
    forget_mappings(gpu);
    gpu->returns_memory = returns_memory;
    gpu->next_to_return.mapping = SPACE_MAPPINGS_MAX;
    port_preempt_at(PORT_NEVER);
    if (!gpu->nano.table)
        return nano_acquire(&gpu->nano, GPU_POOL_BYTES);
    nano_rebuild(&gpu->nano);
    return NULL;
}

void gpu_release(struct gpu *gpu)
{
    forget_mappings(gpu);
    if (gpu->nano.table)
        nano_release(&gpu->nano);
}

static bool add_shadow(struct gpu *gpu, struct mapping *mapping)
{
    uint8_t *shadow = port_alloc(nano_own_bytes(mapping));

    while (gpu->shadows[mapping->index])
        mapping->index++;
    if (shadow)
        gpu->shadows[mapping->index] = memset(shadow, 0, nano_own_bytes(mapping));
    return shadow;
}

static const char *map(struct gpu *gpu, const struct edit *edit)
{
    struct mapping *mapping = space_map(&gpu->space, edit->address, edit->size, true);

    if (!mapping)
        return "The cloud maps what are not whole, free pages, or too many buffers.";
    mapping->own_pages = mapping->pages;
    if (mapping->pool_page + mapping->pages > GPU_POOL_BYTES / PAGE_BYTES ||
        (gpu->returns_memory && !add_shadow(gpu, mapping)))
        return "The cloud wants more than the 96 MiB that the GPU can have.";
    memset(nano_memory_of(&gpu->nano, mapping), 0, edit->size);
    nano_map(&gpu->nano, mapping);
    return NULL;
}

static const char *unmap(struct gpu *gpu, const struct edit *edit)
{
    struct mapping removed;

    if (!space_unmap(&gpu->space, edit->address, &removed))
        return "The cloud unmaps what is no buffer.";
    nano_unmap(&gpu->nano, &removed);
    port_free(gpu->shadows[removed.index]);
    gpu->shadows[removed.index] = NULL;
    return NULL;
}

static const char *write_memory(struct gpu *gpu, const struct edit *edit, const uint8_t *bytes)
{
    const struct mapping *mapping = space_find(&gpu->space, edit->address, edit->size);

    if (!mapping)
        return "The cloud writes outside its buffers.";

    size_t offset = edit->address - mapping->page * PAGE_BYTES;

    memcpy(nano_memory_of(&gpu->nano, mapping) + offset, bytes, edit->size);
    if (gpu->returns_memory)
        memcpy(gpu->shadows[mapping->index] + offset, bytes, edit->size);
    return NULL;
}

const char *gpu_edit(struct gpu *gpu, const uint8_t *edits, size_t size)
{
    const char *fault = NULL;

    while (size && !fault) {
        struct edit edit;
        const uint8_t *bytes = edit_next(&edits, &size, &edit);

        if (!bytes)
            return "The cloud's edits are malformed.";
        fault = edit.kind == EDIT_MAP     ? map(gpu, &edit)
                : edit.kind == EDIT_UNMAP ? unmap(gpu, &edit)
                                          : write_memory(gpu, &edit, bytes);
    }
    return fault;
}

// The cloud's physical addresses mean nothing here, and past the MMU a job could reach any of ours.
static const char *write_register(struct gpu *gpu, const struct op *op, uint32_t value)
{
    const struct legal_register *known = registers_find(op->bank, op->offset);

    if (op->bank == PORT_HUB && op->offset > MMUC_CONTROL && op->offset < MMU_REGISTERS_END) {
        if (op->offset == MMU_CTL)
            value |= MMU_CTL_ENABLE;
        else if (op->offset == MMU_PT_PA_BASE || op->offset == MMU_ILLEGAL_ADDR)
            value = port_read(PORT_HUB, op->offset);
        else
            return "The cloud writes to a register of the MMU that is not its own.";
    }
    // The driver's own flush came before the job's buffers were mapped here.
    if (known && known->done_bit && !nano_flush_tlb(&gpu->nano))
        return "The GPU's MMU does not answer.";
    port_write(op->bank, op->offset, value);
    return NULL;
}

static const char *await_interrupt(struct gpu *gpu)
{
    uint64_t deadline_us = port_now_us() + JOB_TIMEOUT_US;

    while (!port_await_interrupt(deadline_us))
        if (port_now_us() >= deadline_us)
            return "A job has not ended within 10 s.";
    if (nano_mmu_faults())
        return "A job has made the GPU's MMU fault.";
    if (port_read(PORT_CORE, INT_STS) & CTL_INT_OUTOMEM)
        return "The binner has run out of memory, which it need not do in a replay.";
    if (gpu->returns_memory)
        gpu->next_to_return.mapping = gpu->next_to_return.page = 0;
    return NULL;
}

const char *gpu_run(struct gpu *gpu, const struct op *ops, size_t count, uint32_t *results)
{
    const char *fault = NULL;

    for (size_t n = 0; n < count; n++)
        if (ops[n].kind > OP_AWAIT_IRQ || ops[n].bank > PORT_CORE || ops[n].source > n ||
            ops[n].offset >= BANK_BYTES || ops[n].offset % sizeof(uint32_t))
            return "The cloud's commit names a register that the GPU lacks, or is malformed.";
    for (size_t n = 0; n < count && !fault; n++) {
        const struct op *op = &ops[n];

        results[n] = 0;
        if (op->kind == OP_READ)
            results[n] = port_read(op->bank, op->offset);
        else if (op->kind == OP_WRITE)
            fault = write_register(gpu, op, value_written(op, results));
        else if (op->kind == OP_POLL)
            results[n] = !nano_await_clear(op->bank, op->offset, op->value);
        else
            fault = await_interrupt(gpu);
    }
    return fault;
}

// The secure world's memcmp goes byte by byte.
static bool pages_differ(const void *one, const void *other)
{
    typedef uint64_t __attribute__((may_alias)) word;
    word difference = 0;

    for (size_t n = 0; n < PAGE_BYTES / sizeof(word); n++)
        difference |= ((const word *)one)[n] ^ ((const word *)other)[n];
    return difference;
}

size_t gpu_changed_pages(struct gpu *gpu, uint8_t edits[MOST_EDITS_BYTES])
{
    uint32_t *number = &gpu->next_to_return.mapping, *page = &gpu->next_to_return.page;
    size_t size = 0;

    for (; *number < gpu->space.count; ++*number, *page = 0) {
        const struct mapping *mapping = &gpu->space.mappings[*number];

        for (; *page < mapping->pages; ++*page) {
            const uint8_t *live = nano_memory_of(&gpu->nano, mapping) + *page * PAGE_BYTES;
            uint8_t *shadow = gpu->shadows[mapping->index] + *page * PAGE_BYTES;
            const struct edit edit = {EDIT_WRITE, (mapping->page + *page) * PAGE_BYTES, PAGE_BYTES};

            if (!pages_differ(live, shadow))
                continue;
            if (!edit_append(edits, &size, &edit, live))
                return size;
            memcpy(shadow, live, PAGE_BYTES);
        }
    }
    *number = SPACE_MAPPINGS_MAX;
    return size;
}
