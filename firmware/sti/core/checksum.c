// SPDX-License-Identifier: Apache-2.0
/* CRC-32, sixteen bytes at a step: every shard is checked each time that it is read. */
#include "common.h"

#include <string.h>

#define POLYNOMIAL 0xedb88320u
#define STEP 16

/* tables[n][byte] is what `byte` adds when n bytes follow it. */
static uint32_t tables[STEP][256];

__attribute__((constructor)) static void make_tables(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8 * STEP; bit++) {
            crc = (crc >> 1) ^ (crc & 1 ? POLYNOMIAL : 0);
            tables[bit / 8][byte] = crc;
        }
    }
}

uint32_t checksum(const void *bytes, size_t size)
{
    const uint8_t *next = bytes;
    uint32_t crc = UINT32_MAX;
    for (; size >= STEP; size -= STEP, next += STEP) {
        uint64_t words[STEP / 8];
        memcpy(words, next, STEP);
        words[0] ^= crc;
        crc = 0;
#pragma GCC unroll 16
        for (int n = STEP - 1; n >= 0; n--)
            crc ^= tables[STEP - 1 - n][(uint8_t)(words[n / 8] >> n % 8 * 8)];
    }
    while (size--)
        crc = (crc >> 8) ^ tables[0][(uint8_t)crc ^ *next++];
    return ~crc;
}
