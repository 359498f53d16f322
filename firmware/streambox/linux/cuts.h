// SPDX-License-Identifier: Apache-2.0
// How the source cuts its streams into batches and watermarks.
#pragma once

#include <stddef.h>
#include <streambox/wire.h>

struct cutting {
    uint32_t fields;
    uint32_t batch; // the most events in one
    uint32_t period_ms;
    uint32_t lateness_ms;
};

struct stream {
    const uint32_t *next;
    const uint32_t *end;
    uint32_t watermark;
};

struct cut {
    const uint32_t *events; // NULL for a watermark
    uint32_t stream;
    uint32_t value; // how many events, or the watermark
};

// The watermark is the latest time so far less the lateness, rounded down to a period. It is sent
// straight after the event that moves it. The stream whose watermark is behind goes first.
struct cut *cut_streams(struct stream *streams, uint32_t stream_count,
                        const struct cutting *cutting, size_t *count);
