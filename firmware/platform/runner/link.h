// SPDX-License-Identifier: Apache-2.0
// One connection to the lab host. After its first fault, a link stays broken and does nothing.
#pragma once

#include <stdbool.h>

#include "frame.h"

struct link {
    int fd;
    bool broken;
    uint8_t received[FRAME_HEADER_BYTES + FRAME_PAYLOAD_MAX];
    uint8_t sending[FRAME_HEADER_BYTES + FRAME_PAYLOAD_MAX];
    size_t queued; // the bytes of `sending` that wait to be sent
};

// Waits for a frame, which stays valid until the next call. It reads nothing beyond that frame,
// so polling `fd` tells whether another is on its way. Returns false if the link is broken.
bool link_receive(struct link *link, struct frame *frame);

void link_send(struct link *link, enum frame_type type, const void *payload, size_t length);

// Sends a payload of one integer, `width` bytes wide, and then `text`.
void link_send_number(struct link *link, enum frame_type type, size_t width, uint64_t number,
                      const char *text);

// The same, but the frame may wait for the next send or flush, so that many share a packet.
void link_queue_number(struct link *link, enum frame_type type, size_t width, uint64_t number,
                       const char *text);
void link_flush(struct link *link);

// Sends FRAME_ERROR with an errno and its description.
void link_send_error(struct link *link, int error);
