// SPDX-License-Identifier: GPL-2.0 OR Apache-2.0
// /dev/secure-probe maps any physical page, by its address as the offset.
#pragma once

#include <linux/ioctl.h>
#include <linux/types.h>

#define PROBE_SCRATCH_BYTES 0x4000

// Gives the physical address of some pages of normal RAM to write messages in.
#define PROBE_SCRATCH _IOR('S', 0, __u64)
// Makes a secure monitor call with these registers, and gives back the first.
#define PROBE_CALL _IOWR('S', 1, __u64[3])
