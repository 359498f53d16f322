// SPDX-License-Identifier: Apache-2.0
// GPUShim in the secure world. It serves one session at a time, which is one recording.
//
// Every call has the same parameters: a value that comes back, a buffer in and a buffer out.
#pragma once

// clang-format off
#define CODRY_UUID {0x3f9a52c4, 0x7b18, 0x4e06, {0xb2, 0xd5, 0x6c, 0x41, 0x9e, 0x08, 0xa7, 0x33}}
// clang-format on

enum codry_command {
    CODRY_IDENTIFY, // gives the public key that it has until the next boot
    // Takes a frame of the cloud's, unless that buffer is empty, and gives one if it has any. The
    // value's `a` is an enum codry_progress.
    CODRY_EXCHANGE,
};

enum codry_progress {
    CODRY_LISTENS,
    CODRY_HAS_MORE, // call again, with no frame
    CODRY_ENDED,
    CODRY_FAILED, // the buffer has the reason
};
