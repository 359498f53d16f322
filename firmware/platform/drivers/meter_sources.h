// SPDX-License-Identifier: GPL-2.0-only
/* Where a rail's readings come from. Each source fills a ring with a running total. */
#ifndef METER_SOURCES_H
#define METER_SOURCES_H

#include "board_meter.h"

/* Numbers of entries. The oldest is written before the newest, and both after the ring. */
struct meter_span {
    s64 oldest; /* since the last gap */
    s64 newest;
};

struct board_rail {
    u64 *ring; /* entry n, modulo `entries`, is the nanojoules until zero_ns + n * period_ns */
    u32 entries;
    u32 period_ns;
    s64 zero_ns;
    struct meter_span *span;
    void (*put)(struct board_rail *rail); /* or NULL */
};

/* The virtual board's port. It gives NULL for a rail that it does not have. */
struct board_rail *meter_port_rail(const char *name);
int meter_port_init(void);
void meter_port_exit(void);

/* Polls a hwmon powerN_input or an IIO in_powerN_raw, until it is put. Or an ERR_PTR. */
struct board_rail *meter_sensor_rail(const char *path);

#endif
