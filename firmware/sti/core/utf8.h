// SPDX-License-Identifier: Apache-2.0
#ifndef STI_UTF8_H
#define STI_UTF8_H

#include <stddef.h>
#include <stdint.h>

#define UTF8_MAX_BYTES 4

/* Returns how many bytes the first character has, or 0 if it is malformed. `size` is not 0. */
size_t utf8_decode(const char *text, size_t size, uint32_t *character);

/* Returns how many bytes it wrote. */
size_t utf8_encode(uint32_t character, char *text);

#endif
