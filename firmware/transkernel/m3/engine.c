/* SPDX-License-Identifier: Apache-2.0 */
/*
 * What ARK does when translated code stops: at a trap, a fault or an interrupt. Each time it reads
 * the guest's state, acts on that alone, and enters the code cache again or hands back.
 */
#include <stddef.h>

#include "clock.h"
#include "contexts.h"
#include "interrupts.h"
#include "thumb.h"

#define CODE_HALFWORDS (4u << 20)
#define PLACES (1u << 18)
#define UNTOUCHED_AT_START __attribute__((section(".noinit")))

__attribute__((section(".header"), used)) static volatile struct ark_header header = {
    .magic = ARK_MAGIC,
};

uint16_t ark_code[CODE_HALFWORDS] UNTOUCHED_AT_START;
static struct place places[PLACES] UNTOUCHED_AT_START;
static uint32_t place_index[2 * PLACES] UNTOUCHED_AT_START;

static struct translator translator = {
    .code = ark_code,
    .code_room = CODE_HALFWORDS,
    .places = places,
    .place_room = PLACES,
    .index = place_index,
};

static struct ark_hand_off *off;
static bool is_in_charge, is_leaving, is_idle, must_flush = true;
static uint32_t idle_since, idle_without_progress;

static void leave(enum ark_outcome outcome)
{
    is_leaving = true;
    off->report.outcome = outcome;
    off->report.pc = running->guest.r[GUEST_PC];
}

static void flush(void)
{
    translator.code_at = (uint32_t)ark_code;
    translator.surroundings = (struct surroundings){
        .mode = off->mode,
        .text = (const uint32_t *)off->text_start,
        .text_start = off->text_start,
        .text_end = off->text_end,
        .cache_type = off->cache_type,
        .cpsr = off->cpsr,
        .current_task_at = (uint32_t)&current_task,
        .counter_at = BOARD_AT(HETERO_COUNTER_LOW),
        .dispatch_at = (uint32_t)core_dispatch & ~1u,
    };
    translator_flush(&translator, off->hooks, off->hook_count);
    core_forget_jumps();
    must_flush = false;
}

static void take_over(void)
{
    off = (struct ark_hand_off *)header.hand_off;
    off->report = (struct ark_report){0};
    if (off->flush || must_flush)
        flush();
    translator.identities = translator.amendments = 0;
    is_in_charge = true;
    is_leaving = is_idle = false;
    idle_without_progress = 0;
    contexts_take_over(off);
    interrupts_take_over(off);
    clock_take_over(off);
}

static void hand_back(void)
{
    clock_hand_back();
    interrupts_hand_back();
    contexts_hand_back(&translator);
    off->report.identities = translator.identities;
    off->report.amendments = translator.amendments;
    off->report.code_bytes = 2 * translator.code_halfwords;
    is_in_charge = false;
    core_enter_idle();
    __asm__ volatile("dsb" ::: "memory");
    BOARD(HETERO_STATE) = HETERO_CPU_IN_CHARGE;
}

/* Where the running context goes on. 0 if it cannot, and then ARK is leaving. */
static uint32_t find_host(void)
{
    const struct ark_frame *guest = &running->guest;
    uint32_t pc = guest->r[GUEST_PC], host = 0;

    if (translator_holds(&translator, pc))
        return pc;
    if (guest->cpsr & CPSR_T || !translator_can_fetch(&translator, pc)) {
        leave(guest->cpsr & CPSR_T ? ARK_NO_RULE : ARK_FAULT);
        return 0;
    }
    /* With interrupts off, it may be changing the timers, which the hand-back uses. */
    if (guest->cpsr & CPSR_I || !translator_is_nearly_full(&translator))
        host = translator_enter(&translator, pc);
    if (!host) {
        must_flush = true;
        leave(ARK_FULL);
    }
    return host;
}

static void serve(enum ark_service service, struct ark_frame *guest)
{
    uint32_t argument = guest->r[0];

    switch (service) {
    case ARK_WAIT:
        running->is_waiting = true;
        return;
    case ARK_RESUME:
        *guest = *(const struct ark_frame *)argument;
        return;
    case ARK_ADOPT:
        if (!contexts_adopt((const struct ark_thread *)argument)) {
            leave(ARK_FULL);
            return;
        }
        break;
    case ARK_WAKE_AT:
        running->has_deadline = true;
        running->deadline_jiffies = argument;
        break;
    case ARK_DELAY:
        clock_delay(argument);
        break;
    case ARK_ALARM:
        clock_set_alarm(argument);
        break;
    default:
        leave(service == ARK_FINISH ? ARK_FINISHED : ARK_COLD_PATH);
        return;
    }
    guest->r[GUEST_PC] = guest->r[GUEST_LR];
}

static void give_back_borrowed(struct ark_frame *guest, const struct place *place)
{
    for (uint32_t rest = place->borrowed; rest; rest &= rest - 1) {
        if ((rest & -rest) != BORROWED_JUMP_SLOT)
            guest->r[__builtin_ctz(rest)] = AT(guest->r[GUEST_SP]);
        guest->r[GUEST_SP] += 4;
    }
}

static void on_fault(struct ark_frame *guest)
{
    uint32_t pc = guest->r[GUEST_PC], address, host;
    bool has_address = core_take_fault(&address);
    const struct place *place = translator_place_of(&translator, pc);

    if (!place) { /* it has jumped to a guest address */
        if ((host = find_host()))
            core_remember_jump(pc, host);
        return;
    }

    int trap = thumb_trap_number(translator_code(&translator, pc));

    guest->r[GUEST_PC] = place->guest;
    if (trap >= TRAP_SERVICE) {
        serve(trap - TRAP_SERVICE, guest);
    } else if (trap == TRAP_NO_RULE) {
        leave(ARK_NO_RULE);
    } else if (trap >= 0) {
        if ((host = find_host()))
            translator_link(&translator, pc, host);
    } else {
        give_back_borrowed(guest, place);
        if (!has_address || !interrupts_emulate_access(guest, address))
            leave(ARK_FAULT);
    }
}

/* Reads the guest's state if it is between two instructions, or has only registers to give back. */
static bool stop_between_instructions(struct stopped stopped, struct ark_frame *guest)
{
    uint32_t pc = stopped.stacked->pc;
    const struct place *place = translator_place_of(&translator, pc);

    if (!place)
        return false;

    bool is_at_end = place->borrowed && !(place->borrowed & BORROWED_JUMP_SLOT) &&
                     pc == place->host + place->give_back_at;

    if (pc != place->host && !is_at_end)
        return false;
    core_read_guest(stopped, off, guest);
    guest->r[GUEST_PC] = place->guest;
    if (is_at_end) {
        give_back_borrowed(guest, place);
        guest->r[GUEST_PC] += 4;
    }
    return true;
}

/* Returns false if translated code has to go on as it is. */
static bool on_interrupt(struct stopped stopped, unsigned exception)
{
    bool was_idle = is_idle;

    if (is_idle) {
        uint32_t counts = clock_now() - idle_since;

        off->waits.idle_counts += counts;
        idle_without_progress += counts;
        is_idle = false;
    }
    if (exception != SYSTICK_EXCEPTION) {
        interrupts_raise(exception - FIRST_LINE_EXCEPTION);
        idle_without_progress = 0;
    } else if (clock_advance() && contexts_see_time(AT(off->jiffies_64))) {
        idle_without_progress = 0;
    }
    if (was_idle)
        return true;
    if (!interrupts_are_pending())
        return false;
    if (stop_between_instructions(stopped, &running->guest))
        return true;
    clock_come_back_soon();
    return false;
}

/* The interrupt's context lies on the stack of the one that it stops, so it can fall back too. */
static void deliver_interrupt(struct ark_frame *guest)
{
    guest->r[0] = guest->r[GUEST_SP] = contexts_push_frame(guest);
    guest->r[1] = interrupts_take();
    guest->r[GUEST_PC] = off->on_interrupt;
    guest->cpsr |= CPSR_I;
    running->is_waiting = false;
    off->report.interrupts++;
}

static void go_on(struct stopped stopped)
{
    if (running->is_waiting && contexts_switch() && contexts_system_call_runs())
        idle_without_progress = 0;
    if (running->is_waiting && idle_without_progress > off->patience_counts) {
        leave(ARK_NO_ANSWER);
        return;
    }
    if (interrupts_are_pending() && !(running->guest.cpsr & CPSR_I))
        deliver_interrupt(&running->guest);
    if (running->is_waiting) {
        is_idle = true;
        idle_since = clock_now();
        core_enter_idle();
        return;
    }

    uint32_t host = find_host();

    if (host)
        core_enter(stopped, off->mode, &running->guest, host);
    if (interrupts_are_pending())
        INTERRUPT_CONTROL = PEND_SYSTICK; /* it is taken as soon as the guest lets them in */
}

void engine_trap(uint32_t *r4_to_r11)
{
    struct stopped stopped = core_stopped(r4_to_r11);
    unsigned exception = core_exception();

    if (exception == FIRST_LINE_EXCEPTION + DOORBELL_LINE) {
        take_over();
    } else if (!is_in_charge) {
        return;
    } else if (exception == HARD_FAULT_EXCEPTION) {
        core_read_guest(stopped, off, &running->guest);
        on_fault(&running->guest);
    } else if (!on_interrupt(stopped, exception)) {
        return;
    }
    if (!is_leaving)
        go_on(stopped);
    if (is_leaving)
        hand_back();
}

void engine_start(void)
{
    core_start();
    header.started = true;
}
