// SPDX-License-Identifier: Apache-2.0
// A trustlet that does anything with its files, and keeps a copy of what they should hold.
#pragma once

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "mock_world.h"

#define MOST_BYTES (MOCK_FILE_BLOCKS * ENIGMA_BLOCK_BYTES)
#define SECRET "attack at dawn"

static struct copy {
    bool exists;
    uint32_t size;
    uint8_t bytes[MOST_BYTES];
} copies[MOCK_FILES];

static const struct enigma_operation library[][4] = {
    {{ENIGMA_CALL_READ, 0, 0, 100, 9000}, {ENIGMA_CALL_READ, 7, 0, 900000, 1}},
    {{ENIGMA_CALL_CREATE, 2, 0, 0, 0},
     {ENIGMA_CALL_WRITE, 2, 0, 0, 5000},
     {ENIGMA_CALL_SYNC, 2, 0, 0, 0}},
    {{ENIGMA_CALL_WRITE, 1, 0, 10, 20}, {ENIGMA_CALL_REMOVE, 3, 0, 0, 0}},
};

static inline void add_library(void)
{
    for (size_t n = 0; n < sizeof(library) / sizeof(*library); n++)
        assert(enigma_add_segment(library[n], 4) == ENIGMA_OK);
}

static inline enum enigma_status create(uint32_t file)
{
    copies[file].exists = true;
    copies[file].size = 0;
    return enigma_create(file, NULL);
}

static inline enum enigma_status scribble(uint32_t file, uint32_t offset, uint32_t size)
{
    uint8_t *bytes = copies[file].bytes + offset;

    memset(bytes, rand(), size);
    for (uint32_t at = 0; at + sizeof(SECRET) <= size; at += 1000)
        memcpy(bytes + at, SECRET, sizeof(SECRET));
    copies[file].size = offset + size > copies[file].size ? offset + size : copies[file].size;
    return enigma_write(file, offset, bytes, size);
}

static inline void check_bytes(uint32_t file, uint32_t offset, uint32_t size)
{
    static uint8_t found[MOST_BYTES];
    uint32_t done, left = copies[file].size - offset;

    assert(enigma_read(file, offset, found, size, &done) == ENIGMA_OK);
    assert(done == (size < left ? size : left) &&
           !memcmp(found, copies[file].bytes + offset, done));
}

// With files 0 and 1.
static inline void deploy(unsigned seed, uint32_t k, uint32_t file_bytes)
{
    mock_reset(seed);
    mock.marker = SECRET;
    for (uint32_t file = 0; file < MOCK_FILES; file++)
        copies[file].exists = false;
    assert(enigma_format(&mock_settings, MOCK_DISK_BLOCKS, MOCK_DISK_BLOCKS - 2) == ENIGMA_OK);
    assert(enigma_begin() == ENIGMA_OK);
    for (uint32_t file = 0; file < 2; file++)
        assert(create(file) == ENIGMA_OK && scribble(file, 0, file_bytes) == ENIGMA_OK);
    assert(enigma_end() == ENIGMA_OK && enigma_protect(k) == ENIGMA_OK);
}

static inline uint64_t actual_name(void)
{
    struct enigma_identity identities[ENIGMA_MOST_IMAGES];
    uint64_t name = 0;

    for (uint32_t n = enigma_identities(identities); n--;) {
        assert(!(name && identities[n].is_actual));
        name = identities[n].is_actual ? identities[n].name : name;
    }
    assert(name);
    return name;
}
