// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0
// All that passes between the secure world and Linux: file calls one way, block requests the other.
#pragma once

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdint.h>
#endif

// clang-format off
#define ENIGMA_UUID {0x8d3e61b7, 0x2a05, 0x4c9f, {0x9e, 0x73, 0x41, 0xd8, 0x0b, 0x6c, 0xa2, 0x15}}
// clang-format on

#define ENIGMA_BLOCK_BYTES 4096u
#define ENIGMA_CALL_BLOCKS 32u // the most in a call or a request
#define ENIGMA_CALL_BYTES (ENIGMA_CALL_BLOCKS * ENIGMA_BLOCK_BYTES)
#define ENIGMA_MOST_IMAGES 64u
#define ENIGMA_MOST_FILES 250u

enum enigma_command {
    ENIGMA_REQUEST,  // an enigma_request in; for metadata, its blocks in or out
    ENIGMA_EXCHANGE, // an enigma_round with results in, and the next out; bare bytes out; and in
    ENIGMA_PLAY,     // a script in, as player.h describes it
    ENIGMA_REPORT,   // the player's report out
};

enum enigma_call_kind {
    ENIGMA_CALL_READ,
    ENIGMA_CALL_WRITE,
    ENIGMA_CALL_CREATE, // or empty it, if it is there
    ENIGMA_CALL_REMOVE,
    ENIGMA_CALL_SYNC,
    ENIGMA_CALL_FORMAT, // `count` is the disk's size in blocks, here and in a mount
    ENIGMA_CALL_MOUNT,
    ENIGMA_CALL_MOUNT_READ_ONLY,
    ENIGMA_CALL_UNMOUNT,
    // For the unprotected baseline: `start` and `count` are bytes, and these pass through Linux.
    ENIGMA_CALL_BARE_READ,
    ENIGMA_CALL_BARE_WRITE,
    ENIGMA_CALL_BARE_FORGET, // drop the disk's files from the page cache
};

struct enigma_call {
    uint64_t disk; // its name
    uint32_t kind;
    uint32_t file;
    uint32_t start;
    uint32_t count;
    uint32_t error; // Linux's answer: 0, or an errno
    uint32_t unused;
    uint64_t references[ENIGMA_CALL_BLOCKS]; // one for each block, good for one request
};

// At most one call for each disk, in a random order. With none, the trustlet has ended.
struct enigma_round {
    uint64_t count;
    struct enigma_call calls[ENIGMA_MOST_IMAGES];
};

// What stands at the start of a block of a Linux buffer, in place of file data.
#define ENIGMA_PLACEHOLDER_MAGIC 0x2172656866657245ull
// The same in a page of the cache, whose reference is the block where the data is.
#define ENIGMA_WHEREABOUTS_MAGIC 0x2165726568577445ull
struct enigma_placeholder {
    uint64_t magic;
    uint64_t reference;
};

enum enigma_request_kind {
    ENIGMA_READ_METADATA,
    ENIGMA_WRITE_METADATA,
    ENIGMA_READ_DATA,
    ENIGMA_WRITE_DATA,
    ENIGMA_DISCARD, // of any count
    ENIGMA_MOVE,    // file data to here, from the blocks whose numbers stand for the references
};

struct enigma_request {
    uint64_t disk;
    uint32_t kind;
    uint32_t start;
    uint32_t count;
    uint32_t unused;
    uint64_t references[ENIGMA_CALL_BLOCKS];
};
