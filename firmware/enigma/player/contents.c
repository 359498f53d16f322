// SPDX-License-Identifier: Apache-2.0
#include "contents.h"

#define LINE_WORDS 16
#define MARKER_WORDS (MARKER_BYTES / 4)
#define ADLER_MODULUS 65521

static uint32_t marker[MARKER_WORDS];

void contents_set_marker(const uint8_t inverted[MARKER_BYTES])
{
    for (uint32_t n = 0; n < MARKER_BYTES; n++)
        ((uint8_t *)marker)[n] = ~inverted[n];
}

const uint8_t *contents_make(uint32_t *lines, uint32_t stamp, uint32_t offset, uint32_t size)
{
    uint32_t first = offset / 64 * LINE_WORDS, end = (offset + size + 63) / 64 * LINE_WORDS;

    for (uint32_t word = first; word < end; word++)
        lines[word - first] = word % LINE_WORDS < MARKER_WORDS
                                  ? marker[word % LINE_WORDS]
                                  : (stamp * 0x9e3779b1u + word) * 0x85ebca6bu;
    return (const uint8_t *)lines + offset % 64;
}

// With 64-bit sums, one call's bytes cannot overflow them.
uint32_t contents_checksum(uint32_t so_far, const uint8_t *bytes, uint32_t size)
{
    uint64_t low = so_far & 0xffff, high = so_far >> 16;

    for (uint32_t n = 0; n < size; n++)
        high += low += bytes[n];
    return (high % ADLER_MODULUS) << 16 | low % ADLER_MODULUS;
}
