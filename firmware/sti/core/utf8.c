// SPDX-License-Identifier: Apache-2.0
#include "utf8.h"

#include <stdbool.h>

static size_t length_of(uint32_t character)
{
    return character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
}

size_t utf8_decode(const char *text, size_t size, uint32_t *character)
{
    const uint8_t *bytes = (const uint8_t *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || length > size)
        return 0;
    *character &= 0x7f >> length;
    for (size_t n = 1; n < length; n++) {
        if (bytes[n] >> 6 != 2)
            return 0;
        *character = *character << 6 | (bytes[n] & 0x3f);
    }
    bool is_surrogate = *character >= 0xd800 && *character <= 0xdfff;
    return length == length_of(*character) && !is_surrogate && *character <= 0x10ffff ? length : 0;
}

size_t utf8_encode(uint32_t character, char *text)
{
    size_t length = length_of(character);
    for (size_t n = length - 1; n > 0; n--, character >>= 6)
        text[n] = (char)(0x80 | (character & 0x3f));
    text[0] = (char)(length == 1 ? character : 0xff00 >> length | character);
    return length;
}
