// SPDX-License-Identifier: GPL-2.0-only
/* The radio's power-save timer. On any other interface it reads 0, and setting it does nothing. */
#ifndef BOARD_RADIO_H
#define BOARD_RADIO_H

#include <linux/netdevice.h>

/* How long the radio will stay awake with nothing to send. Neither call sleeps. */
u32 board_radio_tail_us(struct net_device *device);
void board_radio_set_tail_us(struct net_device *device, u32 tail_us);

#endif
