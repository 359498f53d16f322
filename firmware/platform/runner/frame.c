// SPDX-License-Identifier: Apache-2.0
#include "frame.h"

#include <string.h>

#define CRC32_POLYNOMIAL 0xedb88320u

enum {
    TYPE_AT = 2,
    LENGTH_AT = 3,
    CRC_AT = 7,
};

static const uint8_t magic[] = {'B', 'Y'};

static const uint32_t *crc32_table(void)
{
    static uint32_t table[256];

    if (table[255])
        return table;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = (crc >> 1) ^ (crc & 1 ? CRC32_POLYNOMIAL : 0);
        table[byte] = crc;
    }
    return table;
}

uint32_t crc32_update(uint32_t crc, const void *data, size_t length)
{
    const uint32_t *table = crc32_table();
    const uint8_t *bytes = data;

    crc = ~crc;
    for (size_t i = 0; i < length; i++)
        crc = (crc >> 8) ^ table[(crc ^ bytes[i]) & 0xff];
    return ~crc;
}

uint64_t le_load(const uint8_t *bytes, size_t width)
{
    uint64_t value = 0;

    while (width--)
        value = value << 8 | bytes[width];
    return value;
}

void le_store(uint8_t *bytes, size_t width, uint64_t value)
{
    for (size_t i = 0; i < width; i++, value >>= 8)
        bytes[i] = (uint8_t)value;
}

static uint32_t frame_crc(const uint8_t *header, const struct frame *frame)
{
    return crc32_update(crc32_update(0, header, CRC_AT), frame->payload, frame->length);
}

void frame_write_header(uint8_t header[FRAME_HEADER_BYTES], const struct frame *frame)
{
    memcpy(header, magic, sizeof(magic));
    header[TYPE_AT] = frame->type;
    le_store(header + LENGTH_AT, 4, frame->length);
    le_store(header + CRC_AT, 4, frame_crc(header, frame));
}

enum frame_result frame_parse(const uint8_t *bytes, size_t available, struct frame *frame)
{
    *frame = (struct frame){0};
    if (available < FRAME_HEADER_BYTES)
        return FRAME_PARTIAL;

    frame->type = bytes[TYPE_AT];
    frame->length = (uint32_t)le_load(bytes + LENGTH_AT, 4);
    frame->payload = bytes + FRAME_HEADER_BYTES;
    if (memcmp(bytes, magic, sizeof(magic)) || frame->length > FRAME_PAYLOAD_MAX)
        return FRAME_CORRUPT;
    if (available - FRAME_HEADER_BYTES < frame->length)
        return FRAME_PARTIAL;
    return le_load(bytes + CRC_AT, 4) == frame_crc(bytes, frame) ? FRAME_WHOLE : FRAME_CORRUPT;
}

const char *frame_next_string(const struct frame *frame, size_t *offset)
{
    if (*offset >= frame->length)
        return NULL;

    const uint8_t *start = frame->payload + *offset;
    const uint8_t *end = memchr(start, 0, frame->length - *offset);
    if (!end)
        return NULL;
    *offset += (size_t)(end - start) + 1;
    return (const char *)start;
}
