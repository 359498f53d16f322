// SPDX-License-Identifier: Apache-2.0
// A card in memory, a clock that only it moves, and a Linux whose file system gives each file a
// fixed stretch of the disk. Block 0 holds a number that changes whenever a disk has been mounted
// to write.
#pragma once

#include <enigma/inspection.h>

#define MOCK_FILES 8
#define MOCK_FILE_BLOCKS 80
#define MOCK_DISK_BLOCKS (2 + MOCK_FILES * MOCK_FILE_BLOCKS)
#define MOCK_MOST_GAPS 64

struct mock_disk {
    uint64_t name;
    uint64_t state;     // what its block 0 holds
    uint64_t ancestors; // a bit for each of the first disks that Linux thinks it may stem from
    bool is_read_only;
    bool is_new; // its name was not there before the last unmounting
};

extern struct mock {
    long transfers_left; // the one that finds 0 is torn, and all later ones fail. Below 0: no cut
    long transfers;
    // It may do anything before a call, or make it itself and return true.
    bool (*meddle)(struct enigma_call *call);
    uint32_t disk_count;
    struct mock_disk disks[ENIGMA_MOST_IMAGES];
    uint32_t gap_count;
    uint64_t gaps_us[MOCK_MOST_GAPS]; // the secure world's time before each round
    const char *marker;               // which must never come into Linux
} mock;

extern struct enigma_settings mock_settings;

// Closes Enigma, erases the card and forgets all, but the settings.
void mock_reset(unsigned seed);

bool mock_request(uint64_t disk, enum enigma_request_kind kind, uint32_t block, uint64_t reference);
uint32_t mock_block_of(const struct enigma_call *call);

// From now on, each mounted disk is one of the first.
void mock_note_first_disks(void);
