// SPDX-License-Identifier: Apache-2.0
#include "frames.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

// The size comes twice, or an altered one would have us wait for bytes that never come.
struct prefix {
    uint32_t size;
    uint32_t inverted;
};

static int patience_ms;

void frames_start(uint32_t patience_s)
{
    patience_ms = patience_s * 1000;
    signal(SIGPIPE, SIG_IGN);
    fcntl(STDOUT_FILENO, F_SETFL, fcntl(STDOUT_FILENO, F_GETFL) | O_NONBLOCK);
}

static void move_all(bool sends, void *bytes, size_t size)
{
    struct pollfd link = {sends ? STDOUT_FILENO : STDIN_FILENO, sends ? POLLOUT : POLLIN, 0};

    while (size) {
        if (!poll(&link, 1, patience_ms))
            errx(1, "The link has been silent for %d s.", patience_ms / 1000);

        ssize_t moved = sends ? write(link.fd, bytes, size) : read(link.fd, bytes, size);

        if (moved < 0 && errno == EAGAIN)
            continue;
        if (moved <= 0)
            errx(1, "The link is cut.");
        bytes = (uint8_t *)bytes + moved;
        size -= moved;
    }
}

// In one write, and so in one packet.
void frames_send(const void *frame, size_t size)
{
    static uint8_t whole[sizeof(struct prefix) + MOST_FRAME_BYTES];

    memcpy(whole, &(struct prefix){size, ~size}, sizeof(struct prefix));
    memcpy(whole + sizeof(struct prefix), frame, size);
    move_all(true, whole, sizeof(struct prefix) + size);
}

size_t frames_receive(uint8_t frame[MOST_FRAME_BYTES])
{
    struct prefix prefix;

    move_all(false, &prefix, sizeof(prefix));
    if (prefix.size != ~prefix.inverted || !prefix.size || prefix.size > MOST_FRAME_BYTES)
        errx(1, "A message has been altered.");
    move_all(false, frame, prefix.size);
    return prefix.size;
}

bool frames_are_waiting(void)
{
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) > 0;
}
