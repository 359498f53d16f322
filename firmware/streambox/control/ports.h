// SPDX-License-Identifier: Apache-2.0
// The engine's ways to the data plane, the source and the consumer.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <streambox/calls.h>

struct arrival {
    struct sbt_frame frame;
    void *events;
    size_t size;
};

struct ports {
    // As sbt_invoke. Any thread may call it at any time.
    void (*invoke)(const struct sbt_request *request, struct sbt_reply *reply, void *buffer,
                   size_t size);
    // False if no frame comes in time. The events last until `acknowledge`.
    bool (*receive)(struct arrival *arrival, int timeout_ms);
    // Lets the source send one more frame.
    void (*acknowledge)(void);
    // False if the consumer does not take it.
    bool (*publish)(const void *message, size_t size);
};
