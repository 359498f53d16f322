// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <string.h>

#include "frame.h"

// Made with Python's struct and zlib.
static const uint8_t hello[] = {0x42, 0x59, 0x48, 0x04, 0x00, 0x00, 0x00, 0xc0,
                                0x74, 0x1e, 0xf9, 0x01, 0x00, 0x00, 0x00};

static void crc_has_the_standard_check_value(void)
{
    assert(crc32_update(0, "123456789", 9) == 0xcbf43926);
    assert(crc32_update(crc32_update(0, "1234", 4), "56789", 5) == 0xcbf43926);
}

static void header_is_written_as_the_host_writes_it(void)
{
    uint8_t header[FRAME_HEADER_BYTES];

    frame_write_header(header, &(struct frame){FRAME_HELLO, 4, (const uint8_t *)"\1\0\0\0"});
    assert(!memcmp(header, hello, sizeof(header)));
}

static void frame_is_partial_until_its_last_byte(void)
{
    struct frame frame;

    for (size_t have = 0; have < sizeof(hello); have++) {
        assert(frame_parse(hello, have, &frame) == FRAME_PARTIAL);
        assert(FRAME_HEADER_BYTES + frame.length > have);
    }
    assert(frame_parse(hello, sizeof(hello), &frame) == FRAME_WHOLE);
    assert(frame.type == FRAME_HELLO && le_load(frame.payload, frame.length) == 1);
}

static void no_flipped_bit_goes_unnoticed(void)
{
    uint8_t damaged[sizeof(hello)];
    struct frame frame;

    for (size_t bit = 0; bit < 8 * sizeof(hello); bit++) {
        memcpy(damaged, hello, sizeof(hello));
        damaged[bit / 8] ^= 1 << bit % 8;
        assert(frame_parse(damaged, sizeof(damaged), &frame) != FRAME_WHOLE);
    }
}

static void oversized_frame_is_refused_by_its_header(void)
{
    uint8_t header[FRAME_HEADER_BYTES] = "BYD";
    struct frame frame;

    le_store(header + 3, 4, FRAME_PAYLOAD_MAX);
    assert(frame_parse(header, sizeof(header), &frame) == FRAME_PARTIAL);
    le_store(header + 3, 4, FRAME_PAYLOAD_MAX + 1);
    assert(frame_parse(header, sizeof(header), &frame) == FRAME_CORRUPT);
}

static void strings_must_end_inside_the_payload(void)
{
    struct frame frame = {FRAME_EXECUTE, 7, (const uint8_t *)"ab\0\0cde"};
    size_t offset = 0;

    assert(!strcmp(frame_next_string(&frame, &offset), "ab"));
    assert(!strcmp(frame_next_string(&frame, &offset), ""));
    assert(!frame_next_string(&frame, &offset));
    assert(!frame_next_string(&frame, &(size_t){8}));
}

int main(void)
{
    crc_has_the_standard_check_value();
    header_is_written_as_the_host_writes_it();
    frame_is_partial_until_its_last_byte();
    no_flipped_bit_goes_unnoticed();
    oversized_frame_is_refused_by_its_header();
    strings_must_end_inside_the_payload();
}
