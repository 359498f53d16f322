// SPDX-License-Identifier: Apache-2.0
// Files for one trustlet, kept by Linux's file system without showing Linux what is done with them.
//
// Each function returns once Linux has done its part. After ENIGMA_DROPPED, ENIGMA_MISPLACED or
// ENIGMA_CARD_FAILED all fail alike, until enigma_close. What had been synced can then be opened.
#pragma once

#include <enigma/protocol.h>
#include <stdbool.h>
#include <stddef.h>

#define ENIGMA_KEY_BYTES 32
#define ENIGMA_MOST_K 50u
#define ENIGMA_MOST_DISK_BLOCKS 32768u
#define ENIGMA_CARD_BLOCKS 131072u // from the card's start
#define ENIGMA_MOST_SEGMENTS 4096u
#define ENIGMA_SEGMENT_OPERATIONS 2048u

// Files have numbers. As a file, this means a new one when creating, and otherwise the last such.
#define ENIGMA_NEWEST 255u
// As an offset: so many bytes before the file's end.
#define ENIGMA_FROM_END(bytes) (0x80000000u | (bytes))

enum enigma_status {
    ENIGMA_OK,
    ENIGMA_BAD_ARGUMENT,
    ENIGMA_BAD_STATE,
    ENIGMA_NO_FILE,
    ENIGMA_NO_ROOM,
    ENIGMA_NOT_FORMATTED, // or not with this key
    ENIGMA_DROPPED,       // Linux failed a call, or only said that it had made it
    ENIGMA_MISPLACED,     // Linux named a block that is not that part of that file
    ENIGMA_CARD_FAILED,   // or it is full, or secure memory is
};

// The kinds are the first five of enigma_call_kind.
struct enigma_operation {
    uint8_t kind;
    uint8_t file;
    uint16_t unused;
    uint32_t offset;
    uint32_t size;
};

struct enigma_settings {
    uint8_t key[ENIGMA_KEY_BYTES]; // of the tables on the card
    uint32_t read_only;            // once protected. Images then stay alike, and never need to fork
    uint32_t shuffle_after;        // so many activities, or 0 for no such limit
    uint32_t shuffle_after_ms;     // likewise. It is looked at when an activity ends
    uint32_t pad_percentile;       // of the card's delays, or 0 for no padding
    uint32_t think_us;             // that the trustlet may spend on each block it reads or writes
    uint32_t random_sybils;        // for a control: legal calls, but not from the library
};

// Starts with one empty image, whose files Linux may watch being written. `room_blocks` is how much
// of the disk files may take.
enum enigma_status enigma_format(const struct enigma_settings *settings, uint32_t disk_blocks,
                                 uint32_t room_blocks);
// Once, after formatting: from now on it is one of `k` images.
enum enigma_status enigma_protect(uint32_t k);
enum enigma_status enigma_open(const struct enigma_settings *settings);
enum enigma_status enigma_close(void);

// Adds to the library that sybil calls come from. It lasts until closing, and each activity takes
// the place of a random one.
enum enigma_status enigma_add_segment(const struct enigma_operation *operations, size_t count);

// An activity is what one secret decides, such as a query. Meanwhile each sybil plays a segment.
// To hide whether anything happens, have activities with no operations too.
enum enigma_status enigma_begin(void);
enum enigma_status enigma_end(void);

// These belong within an activity. A read ends early at the file's end, and a write may not start
// beyond it. `file` and `done` may be NULL.
enum enigma_status enigma_create(uint32_t wanted, uint32_t *file);
enum enigma_status enigma_remove(uint32_t file);
enum enigma_status enigma_read(uint32_t file, uint32_t offset, void *to, uint32_t size,
                               uint32_t *done);
enum enigma_status enigma_write(uint32_t file, uint32_t offset, const void *from, uint32_t size);
// The file, as it now is, outlasts a power cut, until it is removed or created anew: those two may
// take effect at once. To replace a file safely, write another and then remove it.
enum enigma_status enigma_sync(uint32_t file);

// Linux sees nothing of this one.
enum enigma_status enigma_size(uint32_t file, uint32_t *size);

// Between activities: retires spare images, forks some, and renames those that are alike.
enum enigma_status enigma_shuffle(void);
