// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0
// /dev/enigma-control: it makes block devices of the virtual disks, and is read for their log.
// One program has it at a time, and its disks go when that closes it.
#pragma once

#include <enigma/protocol.h>
#include <linux/ioctl.h>
#ifdef __KERNEL__
#include <linux/string.h>
#else
#include <string.h>
#endif

#define ENIGMA_SLOTS (ENIGMA_MOST_IMAGES + 2)
#define ENIGMA_SOUGHT_BYTES 16

struct enigma_attachment {
    uint64_t disk;
    uint32_t blocks;
    uint32_t slot; // it becomes /dev/enigmaSLOT
};

#define ENIGMA_ATTACH _IOW('E', 1, struct enigma_attachment)
#define ENIGMA_DETACH _IO('E', 2) // a slot
// Bytes to look for in all that the secure world answers.
#define ENIGMA_SEEK _IOW('E', 3, uint8_t[ENIGMA_SOUGHT_BYTES])

// Returns whether the file system in a slot has moved file data since this was last asked.
#define ENIGMA_HAS_MOVED _IO('E', 4)

// A line of all that Linux can see.
struct enigma_sighting {
    uint64_t disk;
    uint64_t time_ns; // of CLOCK_MONOTONIC
    uint32_t took_ns;
    uint8_t what;
    uint8_t kind; // of the call or the request
    uint8_t file;
    uint8_t has_failed;
    uint32_t start;
    uint32_t count;
    uint32_t found; // how often the sought bytes came with it
    uint32_t round; // from 1, but 0 for a request
};

enum enigma_sighted { ENIGMA_SAW_REQUEST, ENIGMA_SAW_CALL, ENIGMA_SAW_EXCHANGE };

static inline uint32_t enigma_count_sought(const uint8_t *bytes, size_t size, const uint8_t *sought)
{
    const uint8_t *end = bytes + size;
    uint32_t found = 0;

    for (; (bytes = memchr(bytes, sought[0], end - bytes)); bytes++)
        found += end - bytes >= ENIGMA_SOUGHT_BYTES && !memcmp(bytes, sought, ENIGMA_SOUGHT_BYTES);
    return found;
}
