// SPDX-License-Identifier: Apache-2.0
// Secure memory. <string.h> gives memcpy, memmove, memset, memcmp, memchr, strlen, strnlen, strcmp,
// strncmp and strrchr, and there is no more of a C library than that.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SECURE_PAGE_BYTES 4096u

// Zeroed and aligned to 16 bytes, or NULL if the heap has no such room.
void *secure_alloc(size_t size);
// Takes NULL too. Anything else that is not in use is a fault.
void secure_free(void *memory);

// Whole pages, physically contiguous and uncached, so neither side has a cache to clean.
struct secure_dma {
    void *memory;
    uint64_t bus_address; // What a device must be given
    size_t size;          // As asked for
};

// The memory is not cleared. Without room, or for a size of 0, it zeroes `*dma` and returns false.
bool secure_dma_alloc(struct secure_dma *dma, size_t size);
// Stop the device first. Zeroes `*dma`, and takes a zeroed one too.
void secure_dma_free(struct secure_dma *dma);
