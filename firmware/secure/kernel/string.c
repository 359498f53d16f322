// SPDX-License-Identifier: Apache-2.0
// What services, libsodium and libfdt need of <string.h>, beside bulk.S.
#include <stdint.h>
#include <string.h>

void *memmove(void *to, const void *from, size_t size)
{
    // Ours copies forwards, and reads each step before it writes it.
    if ((uintptr_t)to - (uintptr_t)from >= size)
        return memcpy(to, from, size);
    while (size--)
        ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
    for (const uint8_t *a = left, *b = right; size--; a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

void *memchr(const void *memory, int wanted, size_t size)
{
    for (const uint8_t *byte = memory; size--; byte++)
        if (*byte == (uint8_t)wanted)
            return (void *)byte;
    return NULL;
}

size_t strnlen(const char *text, size_t limit)
{
    size_t length = 0;

    while (length < limit && text[length])
        length++;
    return length;
}

size_t strlen(const char *text)
{
    return strnlen(text, PTRDIFF_MAX);
}

int strncmp(const char *left, const char *right, size_t limit)
{
    size_t length = strnlen(left, limit);

    return memcmp(left, right, length < limit ? length + 1 : limit);
}

int strcmp(const char *left, const char *right)
{
    return strncmp(left, right, PTRDIFF_MAX);
}

char *strrchr(const char *text, int wanted)
{
    for (size_t i = strlen(text) + 1; i--;)
        if (text[i] == (char)wanted)
            return (char *)text + i;
    return NULL;
}
