/* SPDX-License-Identifier: GPL-2.0 */
/* What the rest of Linux sees of the transkernel. */
#ifndef LINUX_TRANSKERNEL_H
#define LINUX_TRANSKERNEL_H

#include <linux/types.h>

struct device;

enum transkernel_phase { TRANSKERNEL_SUSPEND, TRANSKERNEL_RESUME, TRANSKERNEL_PHASES };

/* Returns on the peripheral core, if one is in use. */
void transkernel_begin(enum transkernel_phase phase);

/* Returns on the CPU. Outside a phase it does nothing. */
void transkernel_end(void);

/* What runs from here on is counted as this device's, or with NULL as nobody's. */
void transkernel_charge(struct device *device);

/* The switch to the thread that ARK stopped in is no quiescent state: that may be a reader. */
bool transkernel_is_switching(void);

/* The tick stops, and whoever has borrowed it counts the jiffies. */
void tick_lend(void);
void tick_reclaim(unsigned int jiffies_counted);

#endif
