// SPDX-License-Identifier: GPL-2.0-only
/* Holds every core with a real-time thread that only waits for interrupts. */
#ifndef PSBOX_CORES_H
#define PSBOX_CORES_H

#include <linux/types.h>

/* The lowest real-time priority: above every ordinary task. */
#define CORES_HOLDER_PRIORITY 1

int cores_module_init(void);
void cores_module_exit(void);

/*
 * Returns whether every core is held. Call cores_release either way, and keep cores from coming or
 * going in between. They let go by themselves after `limit_ns`, whatever becomes of the caller.
 */
bool cores_hold(s64 limit_ns);
void cores_release(void);

/* Sleeps until the raised box has nothing to run, which it returns true for, or for `limit_ns`. */
bool cores_wait_until_quiet(s64 limit_ns);

#endif
