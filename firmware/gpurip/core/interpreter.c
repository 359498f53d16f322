// SPDX-License-Identifier: Apache-2.0
#include "interpreter.h"

#include <string.h>

#include "checkpoint.h"

#define LOOK_US 100000
#define POLL_TIMEOUT_US 100000
// The driver's watchdog allows half a second without progress. Counting looks, not time, keeps a
// stall of the whole machine from passing for one of the GPU.
#define IDLE_LOOKS 5
// For a job that gets on and on and never ends.
#define LONGEST_JOB_US 120000000
#define DELAYED_EVENTS 16

static enum turn diverge(struct replayer *replayer, const char *cause, uint32_t expected,
                         uint32_t found)
{
    uint32_t last_event = replayer->verified.recording.count[RECORDING_EVENTS] - 1;
    const struct position *at = &replayer->at;

    replayer->divergence = (struct divergence){
        .cause = cause,
        .event = at->event < last_event ? at->event : last_event,
        .job = at->jobs ? at->jobs - 1 : 0,
        .expected = expected,
        .found = found,
    };
    return TURN_DIVERGED;
}

static uint64_t began_us(struct wait *wait)
{
    if (!wait->has_begun) {
        wait->has_begun = true;
        wait->began_us = port_now_us();
        wait->next_look_us = wait->began_us + LOOK_US;
    }
    return wait->began_us;
}

static enum turn delay(struct wait *wait, uint64_t duration_us)
{
    uint64_t end_us = began_us(wait) + duration_us, now_us = port_now_us();

    if (now_us >= end_us)
        return TURN_DONE;
    port_sleep(end_us - now_us < LOOK_US ? end_us : now_us + LOOK_US);
    return TURN_WAITING;
}

static enum turn check_mmu(struct replayer *replayer)
{
    uint32_t faults = nano_mmu_faults();

    if (faults == HUB_INT_MMU_WRV && replayer->trimming.stage == TRIMMING_IS_ON)
        return TURN_OUTGREW;
    return faults ? diverge(replayer, "mmu", 0, faults) : TURN_DONE;
}

// An entry that names the wrong page raises no fault, and would only spoil the outputs.
static enum turn check_page_table(struct replayer *replayer)
{
    const struct space *space = &replayer->at.space;

    for (uint32_t i = 0; i < space->count; i++)
        if (!nano_is_intact(&replayer->nano, &space->mappings[i]))
            return diverge(replayer, "page-table", 0, space->mappings[i].page << V3D_PAGE_SHIFT);
    return TURN_DONE;
}

static enum turn check_memory(struct replayer *replayer)
{
    enum turn turn = check_mmu(replayer);

    return turn == TURN_DONE ? check_page_table(replayer) : turn;
}

static enum turn await_interrupt(struct replayer *replayer, const struct recording_event *event)
{
    struct wait *wait = &replayer->wait;
    uint64_t end_us = began_us(wait) + event->timeout_us + LONGEST_JOB_US, now_us;
    uint32_t progress;

    if (port_await_interrupt(wait->next_look_us))
        return check_mmu(replayer);
    now_us = port_now_us();
    if (now_us < wait->next_look_us)
        return TURN_WAITING;
    progress = nano_progress();
    wait->idle_looks = progress == wait->progress ? wait->idle_looks + 1 : 0;
    wait->progress = progress;
    wait->next_look_us = now_us + LOOK_US;
    if (wait->idle_looks < IDLE_LOOKS * (1 + replayer->divergences) && now_us < end_us)
        return TURN_WAITING;
    if (nano_mmu_faults())
        return check_mmu(replayer);
    return diverge(replayer, "interrupt", replayer->at.running[PORT_CORE],
                   port_read(PORT_CORE, INT_STS));
}

static enum turn read_register(struct replayer *replayer, const struct recording_event *event)
{
    uint32_t timeout_us = event->timeout_us ? event->timeout_us : POLL_TIMEOUT_US;
    bool polls = event->kind == RECORDING_POLL;
    // Before the read, so that a stall between the two cannot pass for a timeout.
    bool is_last = !polls || began_us(&replayer->wait) + timeout_us < port_now_us();
    uint32_t found = port_read(replayer->verified.banks[event->bank], event->address);

    if (!((found ^ event->value) & (uint32_t)event->extent))
        return TURN_DONE;
    return is_last ? diverge(replayer, polls ? "poll" : "read", event->value, found) : TURN_WAITING;
}

static enum turn prepare_job(struct replayer *replayer)
{
    enum turn turn;

    if (!replayer->first_job_us)
        replayer->first_job_us = port_now_us();
    if (!checkpoint_is_due(replayer))
        return TURN_DONE;
    turn = nano_clean_caches() ? check_memory(replayer) : diverge(replayer, "poll", 0, 0);
    if (turn == TURN_DONE)
        checkpoint_take(replayer);
    return turn;
}

static void note_job(struct replayer *replayer, const struct legal_register *start)
{
    struct inference *inference = &replayer->inference;

    replayer->at.running[start->bank] |= start->done_bit;
    if (replayer->at.jobs++ == inference->preempt_job) {
        inference->preempt_job = NO_JOB;
        port_preempt_at(port_now_us() + inference->preempt_after_us);
    }
}

static enum turn write_register(struct replayer *replayer, const struct recording_event *event)
{
    enum port_bank bank = replayer->verified.banks[event->bank];
    const struct legal_register *legal = registers_find(bank, event->address);
    uint32_t mask = event->extent, value = event->value & mask;
    struct position *at = &replayer->at;
    enum turn turn;

    if (!nano_flush_tlb(&replayer->nano))
        return diverge(replayer, "mmu", 0, 0);
    if (legal->done_bit && (turn = prepare_job(replayer)) != TURN_DONE)
        return turn;
    if (mask != UINT32_MAX)
        value |= port_read(bank, legal->offset) & ~mask;
    port_write(bank, legal->offset, value);
    if (legal->done_bit) {
        note_job(replayer, legal);
    } else if (legal->offset == INT_CLR) {
        at->running[bank] &= ~value;
    } else if (legal->use & IS_SETTING) {
        at->settings[legal - legal_registers] = value;
        at->written |= UINT64_C(1) << (legal - legal_registers);
    }
    return TURN_DONE;
}

static void map(struct replayer *replayer, const struct recording_event *event)
{
    bool is_writeable = !event->value || event->value & RECORDING_MAY_WRITE;
    struct mapping *mapping =
        space_map(&replayer->at.space, event->address, event->extent, is_writeable);

    mapping->index = replayer->at.mappings++;
    mapping->own_pages = trimming_own_pages(&replayer->trimming, mapping);
    memset(nano_memory_of(&replayer->nano, mapping), 0, nano_own_bytes(mapping));
    nano_map(&replayer->nano, mapping);
}

static void retire(struct replayer *replayer, const struct mapping *mapping)
{
    trimming_note_contents(&replayer->trimming, mapping, nano_memory_of(&replayer->nano, mapping));
    nano_unmap(&replayer->nano, mapping);
}

static enum turn unmap(struct replayer *replayer, uint64_t address)
{
    struct mapping removed;

    space_unmap(&replayer->at.space, address, &removed);
    if (!nano_is_intact(&replayer->nano, &removed))
        return diverge(replayer, "page-table", 0, address);
    retire(replayer, &removed);
    return TURN_DONE;
}

static void transfer(struct replayer *replayer, const struct recording_event *event)
{
    const struct verified *verified = &replayer->verified;
    const struct mapping *mapping = space_find(&replayer->at.space, event->address, event->extent);
    size_t offset = event->address - (mapping->page << V3D_PAGE_SHIFT), buffer_offset;
    uint8_t *memory = nano_memory_of(&replayer->nano, mapping) + offset;

    trimming_note_transfer(&replayer->trimming, mapping, offset + event->extent);
    if (event->kind == RECORDING_UPLOAD) {
        recording_unpack(&verified->recording, event->link - 1, memory, event->extent);
        return;
    }
    buffer_offset = verified->buffer_offsets[event->link - 1] + event->value;
    if (event->kind == RECORDING_COPY_IN)
        memcpy(memory, replayer->inference.inputs + buffer_offset, event->extent);
    else
        memcpy(replayer->inference.outputs + buffer_offset, memory, event->extent);
}

static bool wants_added_delay(const struct replayer *replayer)
{
    return replayer->added_delay_us && !replayer->wait.has_paused &&
           replayer->divergence.event - replayer->at.event < DELAYED_EVENTS;
}

enum turn interpreter_perform(struct replayer *replayer, const struct recording_event *event)
{
    if (wants_added_delay(replayer)) {
        if (delay(&replayer->wait, replayer->added_delay_us) == TURN_DONE)
            replayer->wait = (struct wait){.has_paused = true};
        return TURN_WAITING;
    }
    switch (event->kind) {
    case RECORDING_READ:
    case RECORDING_POLL:
        return read_register(replayer, event);
    case RECORDING_WRITE:
        return write_register(replayer, event);
    case RECORDING_WAIT_IRQ:
        return await_interrupt(replayer, event);
    case RECORDING_DELAY:
        return delay(&replayer->wait, event->value);
    case RECORDING_MAP:
        map(replayer, event);
        return TURN_DONE;
    case RECORDING_UNMAP:
        return unmap(replayer, event->address);
    case RECORDING_UPLOAD:
    case RECORDING_COPY_IN:
    case RECORDING_COPY_OUT:
        transfer(replayer, event);
        return TURN_DONE;
    default: // A mark, or the page table of the driver that was recorded
        return TURN_DONE;
    }
}

enum turn interpreter_finish(struct replayer *replayer)
{
    struct space *space = &replayer->at.space;
    enum turn turn = check_memory(replayer);

    while (turn == TURN_DONE && space->count)
        retire(replayer, &space->mappings[--space->count]);
    return turn;
}
