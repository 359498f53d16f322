/* SPDX-License-Identifier: Apache-2.0 */
#include "contexts.h"

#include <stddef.h>

struct context *running;
uint32_t current_task;

static struct ark_hand_off *hand_off;
static struct context contexts[ARK_MAX_CONTEXTS];

static struct context *contexts_end(void)
{
    return contexts + hand_off->thread_count;
}

/* A thread that Linux has switched away from has interrupts off. */
static void load(unsigned number)
{
    const struct ark_thread *thread = &hand_off->threads[number];
    const uint32_t *saved = (const uint32_t *)thread->saved;
    struct context *context = &contexts[number];

    *context = (struct context){.thread = thread, .guest.cpsr = hand_off->cpsr | CPSR_I};
    context->guest.r[0] = thread->task; /* as though it had switched to itself */
    for (unsigned i = 0; i < 8; i++)
        context->guest.r[4 + i] = saved[i];
    context->guest.r[GUEST_SP] = saved[8];
    context->guest.r[GUEST_PC] = saved[9];
}

static void give_turn(struct context *context)
{
    running = context;
    current_task = context->thread->task;
}

void contexts_take_over(struct ark_hand_off *off)
{
    hand_off = off;
    for (unsigned number = 0; number < off->thread_count; number++)
        load(number);
    give_turn(contexts);
}

bool contexts_adopt(const struct ark_thread *thread)
{
    for (unsigned number = 0; number < hand_off->thread_count; number++) {
        if (hand_off->threads[number].task == thread->task)
            return true;
    }
    if (hand_off->thread_count == ARK_MAX_CONTEXTS)
        return false;
    hand_off->threads[hand_off->thread_count] = *thread;
    load(hand_off->thread_count++);
    return true;
}

bool contexts_switch(void)
{
    struct context *next = running;

    do {
        next = next + 1 == contexts_end() ? contexts : next + 1;
        if (AT(next->thread->state) != 0)
            continue;
        if (next->is_waiting)
            next->guest.r[GUEST_PC] = next->guest.r[GUEST_LR];
        next->is_waiting = next->has_deadline = false;
        give_turn(next);
        return true;
    } while (next != running);
    return false;
}

bool contexts_system_call_runs(void)
{
    return running == contexts;
}

static void wake(struct context *context)
{
    context->has_deadline = false;
    AT(context->thread->state) = 0;
}

bool contexts_see_time(uint32_t jiffies)
{
    bool any = false;

    for (struct context *context = contexts; context < contexts_end(); context++) {
        any |= context->has_deadline;
        if (context->has_deadline && (int32_t)(jiffies - context->deadline_jiffies) >= 0)
            wake(context);
    }
    return any;
}

uint32_t contexts_push_frame(const struct ark_frame *guest)
{
    uint32_t at = (guest->r[GUEST_SP] - sizeof(*guest)) & ~7u;

    *(struct ark_frame *)at = *guest;
    return at;
}

/* A word is taken for a return address if it is exactly a place's, with the Thumb bit. */
static void rewrite_returns(const struct translator *translator, uint32_t *word, uint32_t *end)
{
    for (; word < end; word++) {
        if (!(*word & 1) || !translator_holds(translator, *word))
            continue;

        const struct place *place = translator_place_of(translator, *word);

        if (place->host + 1 == *word)
            *word = place->guest;
    }
}

void contexts_hand_back(const struct translator *translator)
{
    hand_off->report.running = running - contexts;
    for (unsigned number = 0; number < hand_off->thread_count; number++) {
        struct ark_thread *thread = &hand_off->threads[number];

        if (contexts[number].has_deadline)
            wake(&contexts[number]);
        thread->saved = contexts_push_frame(&contexts[number].guest);
        if (hand_off->mode == ARK_PASS_THROUGH)
            rewrite_returns(translator, (uint32_t *)thread->saved, (uint32_t *)thread->stack_top);
    }
}
