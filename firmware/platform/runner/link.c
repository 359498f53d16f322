// SPDX-License-Identifier: Apache-2.0
#include "link.h"

#include <assert.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "system.h"

bool link_receive(struct link *link, struct frame *frame)
{
    size_t have = 0;

    while (!link->broken) {
        enum frame_result result = frame_parse(link->received, have, frame);
        if (result != FRAME_PARTIAL) {
            link->broken = result == FRAME_CORRUPT;
            break;
        }

        size_t missing = FRAME_HEADER_BYTES + frame->length - have;
        ssize_t got = read(link->fd, link->received + have, missing);
        if (got > 0)
            have += (size_t)got;
        else
            link->broken = got == 0 || errno != EINTR;
    }
    return !link->broken;
}

// Header and payload leave in one write, and so in one packet.
static void send_staged(struct link *link, enum frame_type type, size_t length)
{
    struct frame frame = {type, (uint32_t)length, link->sending + FRAME_HEADER_BYTES};

    frame_write_header(link->sending, &frame);
    if (!link->broken)
        link->broken = !system_write_all(link->fd, link->sending, FRAME_HEADER_BYTES + length);
}

void link_send(struct link *link, enum frame_type type, const void *payload, size_t length)
{
    assert(length <= FRAME_PAYLOAD_MAX);
    memcpy(link->sending + FRAME_HEADER_BYTES, payload, length);
    send_staged(link, type, length);
}

void link_send_number(struct link *link, enum frame_type type, size_t width, uint64_t number,
                      const char *text)
{
    uint8_t *payload = link->sending + FRAME_HEADER_BYTES;
    size_t text_length = strlen(text);

    assert(width + text_length <= FRAME_PAYLOAD_MAX);
    le_store(payload, width, number);
    memcpy(payload + width, text, text_length);
    send_staged(link, type, width + text_length);
}

void link_send_error(struct link *link, int error)
{
    link_send_number(link, FRAME_ERROR, 4, (uint64_t)error, strerror(error));
}
