// SPDX-License-Identifier: Apache-2.0
// Copies to and from a program's memory, a page at a time.
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "space.h"

#define FOR_PIECES(address, size, right)                                                           \
    for (size_t done = 0, piece; done < (size); done += piece)                                     \
        if (!(bytes = next_piece((address) + done, (size)-done, right, &piece)))                   \
            return false;                                                                          \
        else

static uint8_t *next_piece(uint64_t address, size_t left, int right, size_t *piece)
{
    size_t in_page = SHADOW_PAGE - address % SHADOW_PAGE;

    *piece = left < in_page ? left : in_page;
    return space_touch(address, right);
}

bool user_read(void *to, uint64_t from, size_t size)
{
    uint8_t *bytes;

    FOR_PIECES(from, size, PROT_READ)
    memcpy((uint8_t *)to + done, bytes, piece);
    return true;
}

bool user_write(uint64_t to, const void *from, size_t size)
{
    uint8_t *bytes;

    FOR_PIECES(to, size, PROT_WRITE)
    memcpy(bytes, (const uint8_t *)from + done, piece);
    return true;
}

bool user_to_data(size_t offset, uint64_t from, size_t size)
{
    uint8_t *bytes;

    FOR_PIECES(from, size, PROT_READ)
    data_put(offset + done, bytes, piece);
    return true;
}

bool data_to_user(uint64_t to, size_t offset, size_t size)
{
    uint8_t *bytes;

    FOR_PIECES(to, size, PROT_WRITE)
    data_get(bytes, offset + done, piece);
    return true;
}

int64_t user_read_text(char *to, uint64_t from, size_t room)
{
    for (size_t done = 0, piece; done < room; done += piece) {
        const char *text = (char *)next_piece(from + done, room - done, PROT_READ, &piece);
        size_t length;

        if (!text)
            return -EFAULT;
        length = strnlen(text, piece);
        memcpy(to + done, text, length + (length < piece));
        if (length < piece)
            return done + length;
    }
    return -ENAMETOOLONG;
}
