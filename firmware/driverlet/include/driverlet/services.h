// SPDX-License-Identifier: Apache-2.0
// How Linux programs call the secure world's driverlet services.
#pragma once

#include <stdint.h>

#include "driverlet/report.h"

#define DRIVERLET_BLOCK_BYTES 512
#define DRIVERLET_BLOCKS_MAX 2048

// Lets Linux load templates and make any request, for experiments. A product would leave it out.
// clang-format off
#define BENCH_UUID {0x6f1c52d4, 0x83a7, 0x4b0e, {0x9a, 0x41, 0x0d, 0x5e, 0xc2, 0x77, 0x18, 0xb3}}
// clang-format on

enum bench_command {
    BENCH_LOAD,    // A template's bytes in; a value out, whose `a` is the status
    BENCH_REQUEST, // A bench_exchange in and out; the data in or out
    BENCH_FORGET,  // Linux has driven the devices
    BENCH_SIZE,    // A value out, whose `a` is the bytes of the replayer's code and constants
};

struct bench_exchange {
    char device[DRIVERLET_TEXT_BYTES];
    uint64_t sector;
    uint32_t blocks, write;
    uint64_t took_us; // As a trustlet would see it: without the way here and back
    struct driverlet_report report;
};

// clang-format off
#define LOG_UUID {0x2b9e07f1, 0x5c3d, 0x4e68, {0xb0, 0x26, 0x7a, 0x94, 0xe1, 0x3f, 0xc8, 0x5d}}
// clang-format on
#define LOG_TEXT_BYTES 500

enum log_command {
    LOG_APPEND, // A value out, whose `a` is the entry's number; its text in
    LOG_READ,   // A value in, whose `a` is the entry's number; its text out
};
