// SPDX-License-Identifier: Apache-2.0
// Disks, for trustlets.
#pragma once

#include <stdbool.h>

#include "driverlet/replayer.h"

#define DISK_SD "bcm2835-sdhost"
#define DISK_USB "bcm2835-usb"

// Loads a template that the lab has signed, as driverlet_load() does. Those that were built into
// the image are loaded first, and are never left in `*replaced`.
enum driverlet_status disk_load(const void *bytes, size_t size, const void **replaced);

// `data` holds that many blocks. `report` may be NULL.
enum driverlet_status disk_transfer(const char *device, bool write, uint64_t sector,
                                    uint32_t blocks, void *data, struct driverlet_report *report);
