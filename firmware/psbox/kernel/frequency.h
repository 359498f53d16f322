// SPDX-License-Identifier: GPL-2.0-only
/*
 * The CPU's power state, swapped at a balloon's ends. Under a governor that ignores load, such as
 * `performance`, nothing lingers, and these do nothing. Cores must not come or go meanwhile.
 */
#ifndef PSBOX_FREQUENCY_H
#define PSBOX_FREQUENCY_H

#include "governor.h"

/* Saves everyone else's frequency, and sets the box's. */
void frequency_swap_in(const struct governor *governor);
/* Applies a decision that the box's governor made inside a balloon. */
void frequency_follow(const struct governor *governor);
void frequency_swap_out(void);

/* False if the system's governor has stepped in since. It cannot once the cores are held. */
bool frequency_is_boxes(void);

#endif
