// SPDX-License-Identifier: Apache-2.0
// ZeroMQ. The engine binds both sockets.
//
// The source sends each frame as one part, or two with its events, and gets an empty message for
// each that the engine is done with. One that is not empty tells it to stop. The consumer pulls.
#pragma once

#include <stdint.h>

#include "../control/ports.h"

#define SOCKETS_MOST_UNACKNOWLEDGED 8

// Sending and receiving on it give up after `patience_s`.
void *socket_connect(int type, const char *endpoint, uint32_t patience_s);

// Fills the ports that lead to the source and the consumer, and prints the endpoints on one line.
void sockets_bind(struct ports *ports, const char *source, const char *consumer,
                  uint32_t patience_s);
void sockets_stop_source(void);

// Waits until all that was sent has left.
void sockets_close(void);
