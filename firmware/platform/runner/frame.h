// SPDX-License-Identifier: Apache-2.0
// The wire format between the runner and the lab host. Integers are little-endian.
//
// A frame is "BY", its type (1 byte), the payload's length (4), a CRC-32 of those seven bytes
// and the payload (4), then the payload. The host sends one request at a time.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define PROTOCOL_VERSION 1
#define FRAME_HEADER_BYTES 11
#define FRAME_PAYLOAD_MAX (128 * 1024)

enum frame_type {
    FRAME_HELLO = 'H',   // board, on connecting: u32 version
    FRAME_CLOCK = 'C',   // host: empty; board: u64 nanoseconds
    FRAME_PUT = 'P',     // host: u32 mode, path and NUL; then DATA..., END. Answered by OK
    FRAME_GET = 'G',     // host: u64 size limit, path and NUL. Answered by DATA..., END
    FRAME_DATA = 'D',    // a piece of a file
    FRAME_END = 'E',     // u64 size, u32 CRC-32 of the whole file
    FRAME_OK = 'K',      // empty
    FRAME_ERROR = '!',   // board, in place of any answer: u32 errno, text
    FRAME_EXECUTE = 'X', // host: folder, command, then NAME=VALUE..., each ended by NUL
    FRAME_ATTACH = 'A',  // host: the same. From then on the connection is its stdin and stdout
    FRAME_STDOUT = '1',  // board: bytes
    FRAME_STDERR = '2',  // board: bytes
    FRAME_REPORT = 'R',  // board: u64 nanoseconds, a valid report line without its time
    FRAME_CANCEL = 'Q',  // host: empty. Kills the command, if one is running
    FRAME_EXIT = 'Z',    // board: u32 exit status, as a shell gives it
};

struct frame {
    uint8_t type;
    uint32_t length;
    const uint8_t *payload;
};

enum frame_result {
    FRAME_WHOLE,
    FRAME_PARTIAL,
    FRAME_CORRUPT,
};

// The CRC-32 of zlib. Start with 0, and pass the result back in to continue.
uint32_t crc32_update(uint32_t crc, const void *data, size_t length);

uint64_t le_load(const uint8_t *bytes, size_t width);
void le_store(uint8_t *bytes, size_t width, uint64_t value);

void frame_write_header(uint8_t header[FRAME_HEADER_BYTES], const struct frame *frame);

// Reads the frame at the start of `bytes`, into which its payload then points. While the result
// is FRAME_PARTIAL, FRAME_HEADER_BYTES + frame->length says how many bytes to come back with.
enum frame_result frame_parse(const uint8_t *bytes, size_t available, struct frame *frame);

// The NUL-ended string at `*offset` in the payload, or NULL. Moves `*offset` past it.
const char *frame_next_string(const struct frame *frame, size_t *offset);
