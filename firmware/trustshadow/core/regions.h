// SPDX-License-Identifier: Apache-2.0
// The runtime's own record of what a process has mapped. Addresses are those of whole pages.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MAX_REGIONS 512

enum backing {
    BACKING_ZEROS,
    BACKING_SHARED,   // Zeros that a fork does not copy
    BACKING_MEASURED, // A file of the manifest
    BACKING_LINUX,    // Any other file, as Linux tells it
};

struct region {
    uint64_t start, end;
    uint8_t rights, backing; // PROT_READ and its kin
    uint32_t file;
    uint64_t file_start; // The address at which the file's first byte would be
};

struct regions {
    uint32_t count;
    struct region each[MAX_REGIONS + 1]; // In order. One is spare, for trimming an end
};

const struct region *regions_find(const struct regions *regions, uint64_t address);

// The lowest that has any of the range, or NULL.
const struct region *regions_first_within(const struct regions *regions, uint64_t start,
                                          uint64_t end);
bool regions_cover(const struct regions *regions, uint64_t start, uint64_t end);

// Whether any one of the changes below will fit.
bool regions_have_room(const struct regions *regions);

void regions_remove(struct regions *regions, uint64_t start, uint64_t end);
// In place of whatever was there.
void regions_add(struct regions *regions, struct region region);
void regions_set_rights(struct regions *regions, uint64_t start, uint64_t end, uint8_t rights);
