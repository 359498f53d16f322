// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which tasks are in which box, and the gate that keeps them from running outside its balloons.
 *
 * The gate stands on the way back to user mode, where a task holds no lock of the kernel's.
 */
#ifndef PSBOX_MEMBERS_H
#define PSBOX_MEMBERS_H

#include "box.h"

struct members_demand {
    u32 weight; /* of the tasks that would run, as the fair scheduler counts it */
    s64 woke_ns;
};

int members_module_init(void);
void members_module_exit(void);
void members_init(struct psbox *box);

/* These act on all threads of the calling process. Its later children follow it in. */
int members_enter(struct psbox *box);
int members_leave(struct psbox *box);

void members_release_all(struct psbox *box);
void members_forget_dead(struct psbox *box);

/* Or NULL. Any context. The caller must know by other means that the box is still there. */
struct psbox *members_box_of(const struct task_struct *task);

struct members_demand members_demand(struct psbox *box);

/*
 * A balloon calls these in order, for one box at a time. Raising puts the tasks above the threads
 * that hold the cores. It needs `changing`, taken before the cores so that no owner is locked out.
 */
void members_raise_and_open_gate_locked(struct psbox *box);
void members_close_gate(struct psbox *box);
void members_lower(struct psbox *box);

/* Whether there is a box between raising and lowering, with no task to run. Any context. */
bool members_quiet(void);

#endif
