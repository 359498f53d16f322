/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The scheduler. A context is one of the kernel's threads, which ARK adopts when translated code
 * wakes it. They take turns, and one runs until it waits. The first is the system call's.
 */
#ifndef CONTEXTS_H
#define CONTEXTS_H

#include "core.h"
#include "translator.h"

struct context {
    struct ark_frame guest; /* its pc is a guest address, or a return address in the code cache */
    const struct ark_thread *thread;
    bool is_waiting, has_deadline;
    uint32_t deadline_jiffies;
};

extern struct context *running;
extern uint32_t current_task; /* what translated code reads for TPIDRURO */

void contexts_take_over(struct ark_hand_off *off);

/* Returns false if there is no room for it. */
bool contexts_adopt(const struct ark_thread *thread);

/* After `running` has begun to wait, gives the turn to the next that can run, if any can. */
bool contexts_switch(void);

bool contexts_system_call_runs(void);

/* Wakes those whose deadline has come. Returns whether any had one. */
bool contexts_see_time(uint32_t jiffies);

/* Puts the guest's registers below its SP, and returns where. */
uint32_t contexts_push_frame(const struct ark_frame *guest);

/* Leaves each one's frame on its stack, and makes every return address there the kernel's own. */
void contexts_hand_back(const struct translator *translator);

#endif
