/* SPDX-License-Identifier: Apache-2.0 */
#ifndef V3D_PACKET_H
#define V3D_PACKET_H

#include <stdint.h>

/* Up to 32 bits of a control list's packet, counted from the byte after its code. */
static inline uint32_t packet_field(const uint8_t *packet, unsigned int start, unsigned int size)
{
    uint64_t value = 0;

    for (unsigned int byte = (start + size + 7) / 8; byte-- > start / 8;)
        value = value << 8 | packet[byte];
    return (uint32_t)(value >> start % 8 & ((UINT64_C(1) << size) - 1));
}

#endif
