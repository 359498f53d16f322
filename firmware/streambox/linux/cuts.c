// SPDX-License-Identifier: Apache-2.0
#include "cuts.h"

#include <stdlib.h>

#include "failure.h"

struct cuts {
    struct cut *all;
    size_t count;
    size_t room;
};

static void add(struct cuts *cuts, struct cut cut)
{
    if (cuts->count == cuts->room) {
        cuts->room = 2 * cuts->room + 64;
        if (!(cuts->all = reallocarray(cuts->all, cuts->room, sizeof(cut))))
            fail("There is no memory left.");
    }
    cuts->all[cuts->count++] = cut;
}

static void cut_once(struct cuts *cuts, struct stream *stream, uint32_t number,
                     const struct cutting *cutting)
{
    uint64_t moves_at = (uint64_t)stream->watermark + cutting->period_ms + cutting->lateness_ms;
    struct cut batch = {stream->next, number, 0};
    uint32_t watermark = stream->next == stream->end ? SBT_END_OF_TIME : stream->watermark;

    while (watermark == stream->watermark && stream->next < stream->end &&
           batch.value < cutting->batch) {
        uint32_t time = stream->next[SBT_TIME];

        if (time >= moves_at && time != SBT_END_OF_TIME)
            watermark = (time - cutting->lateness_ms) / cutting->period_ms * cutting->period_ms;
        stream->next += cutting->fields;
        batch.value++;
    }
    if (batch.value)
        add(cuts, batch);
    if (watermark != stream->watermark)
        add(cuts, (struct cut){NULL, number, stream->watermark = watermark});
}

struct cut *cut_streams(struct stream *streams, uint32_t stream_count,
                        const struct cutting *cutting, size_t *count)
{
    struct cuts cuts = {0};

    for (;;) {
        uint32_t behind = stream_count == 2 && streams[1].watermark < streams[0].watermark;

        if (streams[behind].watermark == SBT_END_OF_TIME)
            break;
        cut_once(&cuts, &streams[behind], behind, cutting);
    }
    *count = cuts.count;
    return cuts.all;
}
