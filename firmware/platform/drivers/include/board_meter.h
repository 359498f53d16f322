// SPDX-License-Identifier: GPL-2.0-only
/*
 * The board's own power meter, for kernel code: the energy that a rail drew between two times.
 * Times are nanoseconds of CLOCK_MONOTONIC_RAW.
 */
#ifndef BOARD_METER_H
#define BOARD_METER_H

#include <linux/types.h>

struct board_rail;

/* "cpu", "radio" or "gpu". Both sleep. Returns ERR_PTR(-ENODEV) if nothing meters that rail. */
struct board_rail *board_rail_get(const char *name);
void board_rail_put(struct board_rail *rail);

/* The meter reports late: this is how far it has got. Any context. */
s64 board_rail_newest_ns(const struct board_rail *rail);

/* Returns -EAGAIN past the newest, and -ENODATA across a gap or seconds back. Any context. */
int board_rail_energy_nj(const struct board_rail *rail, s64 from_ns, s64 to_ns, u64 *energy_nj);

#endif
