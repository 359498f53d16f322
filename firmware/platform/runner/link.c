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

void link_flush(struct link *link)
{
    if (link->queued && !link->broken)
        link->broken = !system_write_all(link->fd, link->sending, link->queued);
    link->queued = 0;
}

// Makes room for a frame, and returns where its payload goes.
static uint8_t *stage(struct link *link, size_t length)
{
    assert(length <= FRAME_PAYLOAD_MAX);
    if (link->queued + FRAME_HEADER_BYTES + length > sizeof(link->sending))
        link_flush(link);
    return link->sending + link->queued + FRAME_HEADER_BYTES;
}

// Header and payload leave in one write, and so in one packet.
static void queue_staged(struct link *link, enum frame_type type, size_t length)
{
    uint8_t *header = link->sending + link->queued;

    frame_write_header(header,
                       &(struct frame){type, (uint32_t)length, header + FRAME_HEADER_BYTES});
    link->queued += FRAME_HEADER_BYTES + length;
}

void link_send(struct link *link, enum frame_type type, const void *payload, size_t length)
{
    memcpy(stage(link, length), payload, length);
    queue_staged(link, type, length);
    link_flush(link);
}

void link_queue_number(struct link *link, enum frame_type type, size_t width, uint64_t number,
                       const char *text)
{
    size_t text_length = strlen(text);
    uint8_t *payload = stage(link, width + text_length);

    le_store(payload, width, number);
    memcpy(payload + width, text, text_length);
    queue_staged(link, type, width + text_length);
}

void link_send_number(struct link *link, enum frame_type type, size_t width, uint64_t number,
                      const char *text)
{
    link_queue_number(link, type, width, number, text);
    link_flush(link);
}

void link_send_error(struct link *link, int error)
{
    link_send_number(link, FRAME_ERROR, 4, (uint64_t)error, strerror(error));
}
