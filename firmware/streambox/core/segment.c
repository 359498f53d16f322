// SPDX-License-Identifier: Apache-2.0
// Sorts a batch's events into their windows, and counts those that belong in none.
#include "call.h"
#include "columns.h"

#define MOST_WINDOWS (SBT_MOST_OUTPUTS - 1)

enum { REST = MOST_WINDOWS, LATE, MALFORMED, BINS };

struct bins {
    uint32_t window_ms;
    uint32_t watermark;
    uint32_t window_count;
    uint32_t windows[MOST_WINDOWS];
    uint32_t counts[BINS];
};

// Neighbours mostly share a window, so events are taken in runs.
struct run {
    uint32_t bin;
    const uint32_t *end;
};

static uint32_t bin_of(struct bins *bins, uint32_t window, uint32_t end_ms)
{
    uint32_t bin = 0;

    if (end_ms <= bins->watermark)
        return LATE;
    while (bin < bins->window_count && bins->windows[bin] != window)
        bin++;
    if (bin == bins->window_count && bin < MOST_WINDOWS)
        bins->windows[bins->window_count++] = window;
    return bin;
}

static struct run run_at(struct bins *bins, const uint32_t *event, const uint32_t *end,
                         size_t words)
{
    if (event[SBT_TIME] == SBT_END_OF_TIME)
        return (struct run){MALFORMED, event + words};

    uint32_t window = event[SBT_TIME] / bins->window_ms, start_ms = window * bins->window_ms;
    uint32_t left_ms = SBT_END_OF_TIME - start_ms;
    uint32_t length_ms = bins->window_ms < left_ms ? bins->window_ms : left_ms;

    event = sbt_first_outside(event, end, words, start_ms, length_ms);
    return (struct run){bin_of(bins, window, start_ms + length_ms), event};
}

static enum sbt_status distribute(struct call *call, struct bins *bins)
{
    const struct uarray *batch = call->inputs[0];
    struct uarray *outputs[BINS] = {0};
    uint32_t *next[BINS] = {0};
    size_t words = words_of(batch);

    for (uint32_t bin = 0; bin <= REST; bin++) {
        if (!bins->counts[bin])
            continue;
        if (!(outputs[bin] = call_output(call, batch->type, bins->counts[bin])))
            return SBT_NO_MEMORY;
        outputs[bin]->window = bin == REST ? SBT_UNSEGMENTED : bins->windows[bin];
    }
    for (uint32_t bin = 0; bin <= REST; bin++)
        if (outputs[bin])
            next[bin] = call_rows(call, outputs[bin]);

    const uint32_t *word = call_rows(call, batch), *end = word + batch->count * words;

    while (word < end) {
        struct run run = run_at(bins, word, end, words);

        if (next[run.bin])
            while (word < run.end)
                *next[run.bin]++ = *word++;
        word = run.end;
    }
    return SBT_OK;
}

enum sbt_status sbt_segment(struct call *call)
{
    const struct uarray *batch = call->inputs[0];
    struct bins bins = {.window_ms = call->request->arguments[0], .watermark = batch->watermark};
    size_t words = words_of(batch);
    const uint32_t *event = call_rows(call, batch), *end = event + batch->count * words;

    if (call->request->arguments[0] <= 0)
        return SBT_BAD_REQUEST;
    while (event < end) {
        struct run run = run_at(&bins, event, end, words);

        bins.counts[run.bin] += (run.end - event) / words;
        event = run.end;
    }
    if (batch->count && bins.counts[0] == batch->count)
        call_pass_on(call)->window = bins.windows[0];
    else if (distribute(call, &bins) != SBT_OK)
        return SBT_NO_MEMORY;
    audit_note(&call->record, AUDIT_ARGUMENTS, bins.counts[LATE]);
    audit_note(&call->record, AUDIT_ARGUMENTS, bins.counts[MALFORMED]);
    for (uint32_t n = 0; n < call->output_count; n++)
        audit_note(&call->record, AUDIT_ARGUMENTS, call->outputs[n]->window);
    return SBT_OK;
}
