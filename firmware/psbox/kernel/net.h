// SPDX-License-Identifier: GPL-2.0-only
/*
 * Temporal balloons for transmission: a queueing discipline, "psbox", for the root of one network
 * interface. Its driver must keep byte queue limits, which tell when it has drained.
 */
#ifndef PSBOX_NET_H
#define PSBOX_NET_H

#include "box.h"

int net_module_init(void);
void net_module_exit(void);

/* Returns -ENETDOWN if no interface that is up has the discipline. */
int net_add(struct psbox *box);
/* What it had queued goes out with everyone else's. */
void net_remove(struct psbox *box);

/* Whether it has packets to send, or a tail to sit out. */
bool net_is_unfinished(struct psbox *box);

#endif
