// SPDX-License-Identifier: GPL-2.0-only
/* Whose a packet is. The caller serialises all of these. */
#ifndef PSBOX_SENDERS_H
#define PSBOX_SENDERS_H

#include "box.h"

/* The box that meters the packet, or NULL. Call it as the packet is queued. */
struct psbox *senders_box_of(const struct sk_buff *packet);
void senders_forget(const struct psbox *box);

/* The flows outside any box: one is counted while it has packets waiting, and a little longer. */
void senders_note_queued(struct sk_buff *packet, s64 time_ns);
void senders_note_sent(struct sk_buff *packet, s64 time_ns);
unsigned int senders_count_flows(s64 time_ns);

#endif
