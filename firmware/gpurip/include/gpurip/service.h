// SPDX-License-Identifier: Apache-2.0
// The replayer in the secure world. It serves one session at a time, whose start-up is timed from
// its opening.
//
// Every call has the same parameters: a value in and out, a buffer either way, and a buffer that
// takes the lines of the report. The value's `a` goes in as the call's number, and comes back as an
// enum run_status. Its `b` comes back as whether the secure world has the GPU. No call lasts much
// over a tenth of a second, but for LOAD and START.
#pragma once

#define GPURIP_UUID                                                                                \
    {                                                                                              \
        0x67707572, 0x6970, 0x4d33,                                                                \
        {                                                                                          \
            0x9a, 0x41, 0x5e, 0x27, 0xc3, 0x08, 0xb6, 0x1d                                         \
        }                                                                                          \
    }

#define GPURIP_RECORDING_MAX_BYTES (128u << 20)
#define GPURIP_REPORT_MAX_BYTES 4096
#define GPURIP_NAME_MAX_BYTES 256

enum gpurip_command {
    GPURIP_RESERVE,       // Makes room for a recording of `a` bytes
    GPURIP_PUT_RECORDING, // The buffer is its piece at offset `a`
    GPURIP_CHOOSE,        // In place of those two: the buffer is a built-in one's name
    GPURIP_LOAD,          // The buffer is a struct gpurip_options
    GPURIP_LIST,          // The registers that it uses
    GPURIP_SIZES,         // The buffer takes two u64: the bytes of one input, and of one output
    GPURIP_START,         // The buffer is a u64: the bytes of all inputs
    GPURIP_PUT_INPUT,     // The buffer is the next input's piece at offset `a`
    GPURIP_INFER,         // Begins an inference or goes on with it. An `a` of 1 preempts it first
    GPURIP_GET_OUTPUT,    // The buffer takes the last output's piece at offset `a`
    GPURIP_END,
};
