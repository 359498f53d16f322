// SPDX-License-Identifier: Apache-2.0
// What the runtime and its proxy in Linux say to each other. The runtime believes none of it.
#pragma once

#include <stdint.h>

#define SHADOW_UUID                                                                                \
    {                                                                                              \
        0x7d5c1a40, 0x93e2, 0x4b6f,                                                                \
        {                                                                                          \
            0x8a, 0x17, 0x52, 0xc4, 0x0e, 0x6d, 0xb9, 0x31                                         \
        }                                                                                          \
    }
#define SHADOW_PAGE 4096u
#define SHADOW_DATA_BYTES (62 * SHADOW_PAGE)
#define SHADOW_MAX_THREADS 60
#define SHADOW_MAX_SIGNALS 16
#define SHADOW_ZONE_BLOCK_BYTES (4u << 20)
#define SHADOW_MAX_ZONE_BLOCKS 256

// A shielded program's status after a failed check.
#define SHADOW_FAILED_STATUS 113
// In place of a call's result: a signal came first, and the call is to be made again after it.
#define SHADOW_RESTART (-512)

// A session is one thread's. Each command has a buffer, and then two numbers.
enum shadow_command {
    SHADOW_DEVICE_KEY, // Gives the 32 bytes to which a manifest's key must be wrapped
    SHADOW_LEND,       // The physical addresses of blocks for encrypted pages, once a boot
    SHADOW_START,      // A manifest. The first SHADOW_RUN then asks for the arguments
    SHADOW_CLAIM,      // The ticket of a new thread
    SHADOW_RUN,        // A shadow_exchange: takes its answer, and runs until the next request
};

enum shadow_request_kind {
    REQUEST_CALL,         // System call `number`. It must be made, whatever signal has come
    REQUEST_PROGRAM_CALL, // The same, unless a signal comes first
    REQUEST_NOTHING,      // Linux has an interrupt
    REQUEST_ARGUMENTS,    // Into `data`: the path, the arguments and the environment
    REQUEST_FETCH,        // Into `page`: what the zombie has at (address, is_code)
    REQUEST_BREAK,        // As brk
    REQUEST_ACTION,       // (signal, changes, handler, flags, mask). Gives whether it was ignored
    REQUEST_FORK,         // (ticket)
    REQUEST_THREAD,       // (ticket)
    REQUEST_EXEC,         // The zombie starts afresh
    REQUEST_WAIT,         // For the doorbell of (thread, futex operation, timeout)
    REQUEST_WAKE,         // (a bit for each thread)
    REQUEST_END_THREAD,
    REQUEST_DIE, // By (signal)
    REQUEST_SAY, // The line in `page`, on standard error
};

struct shadow_request {
    uint32_t kind, number;
    uint64_t arguments[6];
};

struct shadow_signal {
    uint64_t handler, interrupted_mask;
    int32_t info[32]; // A siginfo_t, whose first word is the signal
};

struct shadow_answer {
    int64_t result;
    uint64_t data_at; // Where the zombie has `data`
    uint64_t signal_count;
};

// For REQUEST_ARGUMENTS, whose result is the bytes of the strings that follow.
struct shadow_arguments {
    uint32_t argument_count, variable_count;
};

// The marshalling buffer.
struct shadow_exchange {
    struct shadow_request request;
    struct shadow_answer answer;
    struct shadow_signal signals[SHADOW_MAX_SIGNALS];
    _Alignas(SHADOW_PAGE) uint8_t page[SHADOW_PAGE];
    uint8_t data[SHADOW_DATA_BYTES];
};
