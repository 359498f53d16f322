// SPDX-License-Identifier: Apache-2.0
#include <secure/device.h>

#include "parts.h"

#define PL031_BASE 0x09010000
#define PL031_BYTES 0x1000
#define RTCDR 0x00
#define RTCMR 0x04
#define RTCIMSC 0x10
#define RTCICR 0x1c

const unsigned alarm_line = 32 + 2;
const uintptr_t normal_address = 0x50000000;

void alarm_start(void)
{
    volatile void *clock = secure_map_device(PL031_BASE, PL031_BYTES);

    secure_write32(clock, RTCIMSC, 1);
    secure_write32(clock, RTCMR, secure_read32(clock, RTCDR) + 1);
}

void alarm_stop(void)
{
    secure_write32(secure_map_device(PL031_BASE, PL031_BYTES), RTCICR, 1);
}

secure_result copy_by_dma(struct secure_param params[SECURE_PARAMS])
{
    (void)params;
    return SECURE_ERROR_NOT_SUPPORTED;
}
