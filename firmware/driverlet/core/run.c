// SPDX-License-Identifier: Apache-2.0
// Checks and carries out a template's events.
#include <string.h>

#include "template.h"

#define DEFAULT_TIMEOUT_US 1000000
#define REGISTER_BYTES 4

// An event with its expressions worked out, and what it touches found to be in bounds.
struct step {
    uint32_t index;
    struct recording_event event;
    volatile void *registers; // If it has a bank
    uint8_t *memory;          // If it has none
};

static uint8_t *find_memory(const struct run *run, uint64_t bus_address, uint64_t size)
{
    for (size_t i = run->allocation_count; i--;) {
        const struct port_dma *dma = &run->allocations[i];
        uint64_t offset = bus_address - dma->bus_address;

        if (offset < dma->size && size <= dma->size - offset)
            return dma->memory + offset;
    }
    return NULL;
}

static bool find_target(const struct run *run, struct step *step, uint64_t size)
{
    const struct recording_event *event = &step->event;
    uint64_t bank_bytes;

    if (!event->bank) {
        step->memory = find_memory(run, event->address, size);
        return step->memory;
    }
    step->registers = run->template->registers[event->bank - 1];
    bank_bytes = run->template->bank_bytes[event->bank - 1];
    return event->width == REGISTER_BYTES && (event->address | size) % REGISTER_BYTES == 0 &&
           event->address < bank_bytes && bank_bytes - event->address >= REGISTER_BYTES;
}

static bool is_in_bounds(const struct run *run, struct step *step)
{
    const struct recording_event *event = &step->event;

    if (event->timeout_us > TEMPLATE_WAIT_MAX_US)
        return false;
    switch (event->kind) {
    case RECORDING_READ:
    case RECORDING_WRITE:
    case RECORDING_POLL:
        return event->width <= REGISTER_BYTES && event->address % event->width == 0 &&
               find_target(run, step, event->width);
    case RECORDING_COPY_IN:
    case RECORDING_COPY_OUT:
        return event->value <= run->buffer_bytes &&
               event->extent <= run->buffer_bytes - event->value &&
               find_target(run, step, event->extent);
    case RECORDING_DELAY:
        return event->value <= TEMPLATE_WAIT_MAX_US;
    case RECORDING_RANDOM:
    case RECORDING_TIMESTAMP:
        return event->extent <= sizeof(uint64_t);
    case RECORDING_DMA_ALLOC:
    case RECORDING_WAIT_IRQ:
    case RECORDING_MARK:
        return true;
    default: // a GPU's
        return false;
    }
}

static bool fetch(const struct run *run, uint32_t index, struct step *step)
{
    const struct recording *recording = &run->template->recording;

    step->index = index;
    if (!recording_get_event(recording, index, &step->event))
        return false;
    if (step->event.flags & (RECORDING_REPEAT | RECORDING_NOT_REPLAYED))
        step->event = (struct recording_event){.kind = RECORDING_MARK};
    return recording_resolve(recording, &step->event, run->values) && is_in_bounds(run, step);
}

static void set_result(struct run *run, const struct recording_event *event, uint64_t result)
{
    if (event->variable)
        run->values[event->variable - 1] = result;
}

static bool is_access(const struct recording *recording, uint32_t index)
{
    struct recording_event event;

    return recording_get_event(recording, index, &event) && event.kind <= RECORDING_POLL;
}

enum driverlet_status run_prepare(struct run *run)
{
    struct step step;

    for (uint32_t i = 0; i < run->template->recording.count[RECORDING_EVENTS]; i++) {
        struct port_dma *dma = &run->allocations[run->allocation_count];

        if (run->template->has_fixed_bounds && is_access(&run->template->recording, i))
            continue;
        if (!fetch(run, i, &step))
            return DRIVERLET_OUT_OF_BOUNDS;
        if (step.event.kind != RECORDING_DMA_ALLOC)
            continue;
        if (run->allocation_count == TEMPLATE_ALLOCATIONS_MAX ||
            !port_dma_alloc(dma, step.event.extent))
            return DRIVERLET_NO_ROOM;
        run->allocation_count++;
        set_result(run, &step.event, dma->bus_address);
    }
    return DRIVERLET_OK;
}

void run_finish(struct run *run)
{
    while (run->allocation_count)
        port_dma_free(&run->allocations[--run->allocation_count]);
}

static uint32_t load(const struct step *step)
{
    uint32_t value = 0;

    if (step->event.bank)
        return port_read(step->registers, step->event.address);
    if (step->event.width == sizeof(uint32_t))
        return *(volatile uint32_t *)step->memory;
    for (unsigned i = step->event.width; i--;)
        value = value << 8 | ((volatile uint8_t *)step->memory)[i];
    return value;
}

static void store(const struct step *step, uint32_t value)
{
    if (step->event.bank) {
        port_write(step->registers, step->event.address, value);
        return;
    }
    for (unsigned i = 0; i < step->event.width; i++)
        ((volatile uint8_t *)step->memory)[i] = (uint8_t)(value >> 8 * i);
}

static void copy_text(char to[DRIVERLET_TEXT_BYTES], const char *text)
{
    memset(to, 0, DRIVERLET_TEXT_BYTES);
    memcpy(to, text, strnlen(text, DRIVERLET_TEXT_BYTES - 1));
}

static enum driverlet_status diverge(struct run *run, const struct step *step, uint32_t seen)
{
    const struct recording *recording = &run->template->recording;
    struct driverlet_divergence *last = &run->report->last;
    struct recording_source source = {0};
    uint32_t mask = step->event.width ? (uint32_t)step->event.extent : 0;

    recording_get_source(recording, step->event.source - 1, &source);
    copy_text(last->template_name, run->template->name);
    copy_text(last->file, recording_string(recording, source.file));
    last->line = source.line;
    last->event = step->index;
    last->expected = step->event.value & mask;
    last->mask = mask;
    last->seen = seen;
    if (!run->report->divergences++)
        run->report->first = *last;
    return DRIVERLET_DIVERGED;
}

static bool is_as_recorded(struct run *run, const struct recording_event *event, uint32_t seen)
{
    uint64_t holds = 1;

    set_result(run, event, seen);
    if ((seen ^ event->value) & event->extent & UINT32_MAX)
        return false;
    if (event->constraint &&
        !recording_evaluate(&run->template->recording, event->constraint, run->values, &holds))
        return false;
    return holds;
}

static uint32_t timeout_us(const struct recording_event *event)
{
    return event->timeout_us ? event->timeout_us : DEFAULT_TIMEOUT_US;
}

static enum driverlet_status execute_range(struct run *run, uint32_t first, uint32_t count);

// A body holds no poll, so this recurses once at most.
static enum driverlet_status poll(struct run *run, const struct step *step)
{
    enum driverlet_status status = DRIVERLET_OK;
    uint64_t deadline_us = 0;
    bool is_late = false;

    while (status == DRIVERLET_OK) {
        uint32_t seen = load(step);

        if (is_as_recorded(run, &step->event, seen))
            break;
        // Only a read that began after the deadline is too late, however long we were held up.
        if (is_late)
            return diverge(run, step, seen);
        if (!deadline_us)
            deadline_us = port_now_us() + timeout_us(&step->event);
        status = execute_range(run, step->index + 1, step->event.link);
        is_late = port_now_us() > deadline_us;
    }
    return status;
}

static void copy(struct run *run, const struct step *step)
{
    const struct recording_event *event = &step->event;
    bool to_device = event->kind == RECORDING_COPY_IN;
    uint8_t *ours = run->buffer + event->value;
    uint32_t word;

    if (!event->bank) {
        memcpy(to_device ? step->memory : ours, to_device ? ours : step->memory, event->extent);
        return;
    }
    for (size_t done = 0; done < event->extent; done += sizeof(word)) {
        if (to_device) {
            memcpy(&word, ours + done, sizeof(word));
            store(step, word);
        } else {
            word = load(step);
            memcpy(ours + done, &word, sizeof(word));
        }
    }
}

// Not when it is allocated, since each try at a request starts afresh.
static void clear(const struct run *run, uint64_t bus_address)
{
    for (size_t i = 0; i < run->allocation_count; i++)
        if (run->allocations[i].bus_address == bus_address)
            memset(run->allocations[i].memory, 0, run->allocations[i].size);
}

static enum driverlet_status execute(struct run *run, const struct step *step)
{
    const struct recording_event *event = &step->event;
    uint64_t result = 0;
    uint32_t kept;

    switch (event->kind) {
    case RECORDING_READ:
        result = load(step);
        return is_as_recorded(run, event, result) ? DRIVERLET_OK : diverge(run, step, result);
    case RECORDING_POLL:
        return poll(run, step);
    case RECORDING_WRITE:
        kept = ~event->extent & (UINT32_MAX >> (32 - 8 * event->width));
        store(step, (kept ? load(step) & kept : 0) | (event->value & ~kept));
        break;
    case RECORDING_WAIT_IRQ:
        if (!port_wait_interrupt(event->value, timeout_us(event)))
            return diverge(run, step, 0);
        break;
    case RECORDING_COPY_IN:
    case RECORDING_COPY_OUT:
        if (event->extent)
            copy(run, step);
        break;
    case RECORDING_DMA_ALLOC:
        if (event->value && event->variable)
            clear(run, run->values[event->variable - 1]);
        break;
    case RECORDING_DELAY:
        port_delay_us(event->value);
        break;
    case RECORDING_RANDOM:
        if (!port_random(&result, event->extent))
            return diverge(run, step, 0);
        set_result(run, event, result);
        break;
    case RECORDING_TIMESTAMP:
        if (event->extent)
            result = port_now_us() & (UINT64_MAX >> (64 - 8 * event->extent));
        set_result(run, event, result);
        break;
    }
    return DRIVERLET_OK;
}

static enum driverlet_status execute_range(struct run *run, uint32_t first, uint32_t count)
{
    enum driverlet_status status = DRIVERLET_OK;
    struct step step;

    for (uint32_t i = first; i < first + count && status == DRIVERLET_OK; i++) {
        // It was in bounds with the recorded results, so the device gave a wrong one.
        if (!fetch(run, i, &step))
            return diverge(run, &step, 0);
        status = execute(run, &step);
        if (step.event.kind == RECORDING_POLL)
            i += step.event.link;
    }
    return status;
}

enum driverlet_status run_execute(struct run *run)
{
    return execute_range(run, 0, run->template->recording.count[RECORDING_EVENTS]);
}
