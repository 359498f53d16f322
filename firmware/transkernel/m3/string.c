/* SPDX-License-Identifier: Apache-2.0 */
/* What the compiler calls to copy and clear structures. */
#include <stddef.h>
#include <stdint.h>

void *memcpy(void *to, const void *from, size_t bytes)
{
    size_t at = 0;

    for (; at + 4 <= bytes; at += 4)
        __builtin_memcpy((char *)to + at, (const char *)from + at, 4);
    for (; at < bytes; at++)
        ((char *)to)[at] = ((const char *)from)[at];
    return to;
}

void *memset(void *to, int byte, size_t bytes)
{
    uint32_t word = (uint8_t)byte * 0x01010101u;
    size_t at = 0;

    for (; at + 4 <= bytes; at += 4)
        __builtin_memcpy((char *)to + at, &word, 4);
    for (; at < bytes; at++)
        ((char *)to)[at] = byte;
    return to;
}
