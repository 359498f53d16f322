// SPDX-License-Identifier: Apache-2.0
// A protected file as it is stored: a header, and then blocks, each sealed by itself. The runtime
// remembers the version of each that it has seen since boot, and refuses any other.
#pragma once

#include "shadow.h"

#define BLOCK_BYTES SHADOW_PAGE
#define SEAL_BYTES 40 // A nonce and a tag
#define STORED_HEADER_BYTES (8 + SEAL_BYTES + sizeof(struct file_header))
#define LARGEST_FILE (1ull << 32)

struct file_header {
    uint8_t id[16];
    uint64_t size;
};

// The start of a nonce. While a write is under way, or was cut short, either of two may be stored.
struct version {
    bool is_known;
    uint8_t accepted[2][16];
};

struct protected_file {
    struct protected_file *next;
    unsigned references;
    uint8_t key[32]; // Of the application and the path
    enum { UNSEEN, PRESENT, ABSENT } state;
    struct file_header header;
    struct version header_version, *versions;
    size_t version_count;
};

// Reading one that is forged or stale ends the process. All return 0 or -errno.
int64_t sealed_read_header(struct protected_file *file, int descriptor);
int64_t sealed_write_header(struct protected_file *file, int descriptor, struct file_header header);

// Both have the block in the clear in `block`, which writing destroys.
int64_t sealed_read_block(struct protected_file *file, int descriptor, uint64_t number,
                          uint8_t block[BLOCK_BYTES]);
int64_t sealed_write_block(struct protected_file *file, int descriptor, uint64_t number,
                           uint8_t block[BLOCK_BYTES]);

// The bytes that a file of this size takes.
uint64_t sealed_bytes_for(uint64_t size);
