// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0
// /dev/gpurip. Whoever has it open has the GPU: opening fails with EBUSY while another process or
// the v3d driver does. If it has memory, closing it or dying resets the GPU and frees that.
//
// As with UIO, map page N for the Nth region. poll() tells of an interrupt, once for each ARM.
#pragma once

#include <linux/ioctl.h>
#include <linux/types.h>

enum gpurip_region { GPURIP_HUB, GPURIP_CORE, GPURIP_BRIDGE, GPURIP_MEMORY };

// Once only. Takes a size in whole pages, and gives the memory's bus address in its place.
#define GPURIP_ALLOCATE _IOWR('G', 0x70, __u64)
#define GPURIP_ARM _IO('G', 0x71)
