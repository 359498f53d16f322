// SPDX-License-Identifier: Apache-2.0
// The self-test service's commands, for both worlds. Each comment lists the parameters.
#pragma once

#define SELFTEST_UUID                                                                              \
    {                                                                                              \
        0x6d1f3a52, 0x90c4, 0x4be7,                                                                \
        {                                                                                          \
            0xa1, 0x38, 0x5e, 0x0b, 0xc7, 0x29, 0xd4, 0x66                                         \
        }                                                                                          \
    }

// Opening takes no parameter, or a value in and out: `a` starts the session's count, and `b` is the
// result to give. `a` comes back as the number of other sessions.
enum selftest_command {
    SELFTEST_COUNT,   // Out: the session's count of these calls, and the core
    SELFTEST_VALUES,  // In; out, the sum and difference; in and out, swapped
    SELFTEST_REVERSE, // Memory in; memory out, reversed; memory in and out, each byte plus 1
    SELFTEST_EXHAUST, // Out: KiB of heap and of DMA memory that could be had
    SELFTEST_DELAY,   // In and out: microseconds to wait, then those that passed and the core
    SELFTEST_ALARM,   // Out: the SELFTEST_SAW_ bits
    SELFTEST_DMA,     // Memory in; memory out, copied by a DMA channel. Only on rpi3
    SELFTEST_RANDOM,  // Memory out
    SELFTEST_VERIFY,  // Memory in, thrice: an Ed25519 key, signature and message
    SELFTEST_MOTTO,   // Memory out, the built-in file; out: its address, and the measured bytes
    SELFTEST_ACCESS,  // Out: the SELFTEST_CAN_ bits
    SELFTEST_FAULT,   // In: an enum selftest_fault
};

enum {
    SELFTEST_SAW_QUIET_BEFORE = 1,
    SELFTEST_SAW_RING = 2,
    SELFTEST_SAW_STILL_RINGING = 4,
    SELFTEST_SAW_QUIET_AFTER = 8,
    SELFTEST_SAW_NO_SUCH_LINE = 16,
};

enum {
    SELFTEST_CAN_WRITE_DATA = 1,
    SELFTEST_CAN_WRITE_CODE = 2,
    SELFTEST_CAN_WRITE_CONSTANTS = 4,
    SELFTEST_CAN_WRITE_NULL = 8,
    SELFTEST_CAN_WRITE_NORMAL_RAM_AS_SECURE = 16,
    SELFTEST_CAN_MAP_RAM_AS_DEVICE = 32,
};

enum selftest_fault {
    SELFTEST_OVERFLOW_STACK,
    SELFTEST_RUN_HEAP,
    SELFTEST_RUN_NORMAL_RAM,
};
