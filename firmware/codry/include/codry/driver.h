// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0
// /dev/codry, through which the v3d driver reaches DriverShim in place of a GPU.
//
// A read gives the driver's next request. One that is awaited takes a write of its 32-bit answer.
#pragma once

#ifdef __KERNEL__
#include <linux/ioctl.h>
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stdint.h>
#include <sys/ioctl.h>
#endif

enum codry_bank { CODRY_HUB, CODRY_CORE };

enum codry_request_kind {
    CODRY_WRITE,
    CODRY_SET_BITS, // writes what it reads, with the bits of `value`
    CODRY_FREED,    // the buffer at the GPU address `offset`
    // The rest are awaited.
    CODRY_READ,
    CODRY_ACKNOWLEDGE, // writes what it reads to the register at `value`
    CODRY_WAIT_CLEAR,  // for the bits of `value`. The answer is whether that timed out
    CODRY_USES,        // the next submission names the `value` bytes at the GPU address `offset`
    CODRY_DONE,        // the submission has ended, with the errno `value`
};

struct codry_site {
    char file[16];
    char function[40];
    uint32_t line;
    uint32_t in_interrupt;
};

struct codry_request {
    uint32_t kind;
    uint32_t bank;
    uint32_t offset;
    uint32_t value;
    struct codry_site site;
};

// Removes the last GPU, which nobody may have open, and takes requests again.
#define CODRY_RESTART _IO('C', 0)
// Has the driver probe a GPU. Another process must answer meanwhile.
#define CODRY_PLUG _IO('C', 1)
#define CODRY_INTERRUPT _IO('C', 2)
// While CODRY_USES is awaited: returns a descriptor of the buffer's memory.
#define CODRY_OPEN_BUFFER _IO('C', 3)
// From now on reads give 0 and jobs end at once, so that the stack can be killed. Closing does so
// too.
#define CODRY_CUT _IO('C', 4)

// If writing this register starts a job, the bit of the bank's interrupts that ends it.
static inline uint32_t codry_done_bit(uint32_t bank, uint32_t offset)
{
    enum { TFU_ICFG = 0x408, CLE_CT0QEA = 0x168, CLE_CT1QEA = 0x16c, CSD_QUEUED_CFG0 = 0x904 };
    enum { INT_FRDONE = 1, INT_FLDONE = 2, INT_TFUC = 2, INT_CSDDONE = 0x80 };

    if (bank != CODRY_CORE)
        return bank == CODRY_HUB && offset == TFU_ICFG ? INT_TFUC : 0;
    return offset == CLE_CT0QEA        ? INT_FLDONE
           : offset == CLE_CT1QEA      ? INT_FRDONE
           : offset == CSD_QUEUED_CFG0 ? INT_CSDDONE
                                       : 0;
}
