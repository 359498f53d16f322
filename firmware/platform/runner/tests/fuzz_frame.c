// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "frame.h"

static void walk(const uint8_t *bytes, size_t size)
{
    struct frame frame;
    const char *string;
    size_t offset = 0;

    if (frame_parse(bytes, size, &frame) != FRAME_WHOLE)
        return;
    assert(FRAME_HEADER_BYTES + frame.length <= size);
    while ((string = frame_next_string(&frame, &offset)))
        assert(strlen(string) < frame.length && offset <= frame.length);
}

// A fuzzer rarely guesses a checksum, so the input is also tried as the payload of a good frame.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t total = FRAME_HEADER_BYTES + size;
    uint8_t *framed = malloc(total);
    struct frame frame;

    walk(data, size);
    frame_write_header(framed, &(struct frame){FRAME_EXECUTE, (uint32_t)size, data});
    memcpy(framed + FRAME_HEADER_BYTES, data, size);
    assert(frame_parse(framed, total, &frame) == FRAME_WHOLE && frame.length == size);
    walk(framed, total);
    free(framed);
    return 0;
}
