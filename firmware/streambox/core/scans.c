// SPDX-License-Identifier: Apache-2.0
// The primitives that need no order.
#include "call.h"
#include "columns.h"
#include "platform.h"

#define SUBKEY_BITS 16

static bool in_band(int32_t value, const int32_t band[2])
{
    return value >= band[0] && value <= band[1];
}

// OP-TEE's memmove goes byte by byte.
static void keep_event(int32_t *to, const int32_t *event, size_t words)
{
    to[SBT_TIME] = event[SBT_TIME];
    to[SBT_KEY] = event[SBT_KEY];
    to[SBT_VALUE] = event[SBT_VALUE];
    to[words - 1] = event[words - 1];
}

// In place, as it cannot fail once it has begun.
enum sbt_status sbt_filter_band(struct call *call)
{
    const int32_t field = call->request->arguments[0];
    const int32_t band[2] = {call->request->arguments[1], call->request->arguments[2]};
    struct uarray *array = call->inputs[0];
    size_t words = words_of(array), kept = 0;

    if (field != SBT_KEY && field != SBT_VALUE)
        return SBT_BAD_REQUEST;
    if (array->type == SBT_PAIRS) {
        int64_t *pairs = call_rows(call, array);

        for (size_t n = 0, count = array->count; n < count; n++)
            if (in_band(field == SBT_KEY ? sbt_key_of(pairs[n]) : sbt_value_of(pairs[n]), band))
                pairs[kept++] = pairs[n];
    } else {
        int32_t *events = call_rows(call, array), *end = events + array->count * words;

        for (const int32_t *event = events; event < end; event += words)
            if (in_band(event[field], band))
                keep_event(events + kept++ * words, event, words);
    }
    call_pass_on(call)->count = kept;
    return SBT_OK;
}

// An event whose key and subkey do not fit into one word is counted as malformed.
enum sbt_status sbt_key_by(struct call *call)
{
    const struct uarray *input = call->inputs[0];
    bool with_subkey = call->request->arguments[0];
    size_t words = words_of(input), kept = 0;

    if (with_subkey && input->type != SBT_WIDE_EVENTS)
        return SBT_BAD_REQUEST;

    struct uarray *output = call_output(call, SBT_PAIRS, input->count);

    if (!output)
        return SBT_NO_MEMORY;

    const int32_t *event = call_rows(call, input), *end = event + input->count * words;
    int64_t *pairs = call_rows(call, output);

    for (; event < end; event += words) {
        int32_t key = event[SBT_KEY];

        if (with_subkey) {
            if (key < INT16_MIN || key > INT16_MAX || (uint32_t)event[SBT_SUBKEY] > UINT16_MAX)
                continue;
            key = key * (1 << SUBKEY_BITS) + event[SBT_SUBKEY];
        }
        pairs[kept++] = sbt_pair(key, event[SBT_VALUE]);
    }
    output->count = kept;
    audit_note(&call->record, AUDIT_ARGUMENTS, input->count - kept);
    return SBT_OK;
}

enum sbt_status sbt_drop_subkey(struct call *call)
{
    struct uarray *array = call_pass_on(call);
    int64_t *pairs = call_rows(call, array);

    for (size_t n = 0; n < array->count; n++)
        pairs[n] = sbt_pair(sbt_key_of(pairs[n]) >> SUBKEY_BITS, sbt_value_of(pairs[n]));
    array->is_sorted = false;
    return SBT_OK;
}

enum sbt_status sbt_largest(struct call *call)
{
    struct uarray *array = call_pass_on(call);
    int64_t *pairs = call_rows(call, array);
    size_t kept = 0;

    for (size_t n = 0; n < array->count; n++) {
        if (kept && sbt_value_of(pairs[n]) > sbt_value_of(pairs[0]))
            kept = 0;
        if (!kept || sbt_value_of(pairs[n]) == sbt_value_of(pairs[0]))
            pairs[kept++] = pairs[n];
    }
    array->count = kept;
    return SBT_OK;
}

enum sbt_status sbt_concat(struct call *call)
{
    enum sbt_type type = call->inputs[0]->type;
    uint64_t rows = 0;

    for (uint32_t n = 0; n < call->input_count; n++)
        rows += call->inputs[n]->count;

    const struct uarray *output = call_output(call, type, rows);

    if (!output)
        return SBT_NO_MEMORY;

    uint8_t *next = call_rows(call, output);

    for (uint32_t n = 0; n < call->input_count; n++) {
        size_t bytes = (size_t)call->inputs[n]->count * uarray_row_bytes[type];

        sbt_copy(next, call_rows(call, call->inputs[n]), bytes);
        next += bytes;
    }
    return SBT_OK;
}

static enum sbt_status put_total(struct call *call, struct sbt_total total)
{
    struct uarray *output = call_output(call, SBT_TOTALS, 1);

    if (!output)
        return SBT_NO_MEMORY;
    *(struct sbt_total *)call_rows(call, output) = total;
    output->is_sorted = true;
    return SBT_OK;
}

enum sbt_status sbt_count(struct call *call)
{
    return put_total(call, (struct sbt_total){.count = call->inputs[0]->count});
}

enum sbt_status sbt_sum(struct call *call)
{
    const struct uarray *input = call->inputs[0];
    size_t count = input->count, words = words_of(input);
    struct sbt_total total = {.count = input->type == SBT_TOTALS ? 0 : count};

    if (input->type == SBT_TOTALS) {
        const struct sbt_total *totals = call_rows(call, input);

        for (size_t n = 0; n < count; n++)
            if (!add_total(&total, &totals[n]))
                return SBT_OVERFLOW;
    } else if (input->type == SBT_PAIRS) {
        const int64_t *pairs = call_rows(call, input);

        for (size_t n = 0; n < count; n++)
            total.sum += sbt_value_of(pairs[n]);
    } else {
        total.sum = sbt_sum_values(call_rows(call, input), count, words);
    }
    return put_total(call, total);
}
