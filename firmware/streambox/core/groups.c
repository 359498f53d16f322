// SPDX-License-Identifier: Apache-2.0
// The primitives that sort pairs, and those that then walk them key by key.
#include "../kernels/kernels.h"
#include "call.h"

// The pairs of one key.
struct group {
    int64_t *start;
    int64_t *end;
    int64_t *end_of_all;
};

static struct group before_first(const struct call *call, const struct uarray *pairs)
{
    int64_t *first = call_rows(call, pairs);

    return (struct group){first, first, first + pairs->count};
}

static bool next_group(struct group *group)
{
    int64_t *end = group->start = group->end;

    if (end == group->end_of_all)
        return false;
    for (int64_t last = sbt_pair(sbt_key_of(*end), INT32_MAX);
         end < group->end_of_all && *end <= last;)
        end++;
    group->end = end;
    return true;
}

enum sbt_status sbt_sort(struct call *call)
{
    const struct uarray *input = call->inputs[0];
    struct uarray *output = call_output(call, SBT_PAIRS, input->count);

    if (!output || !call_temporary(call, SBT_PAIRS, input->count))
        return SBT_NO_MEMORY;
    sbt_best_kernels()->sort(call_rows(call, input), call_rows(call, output),
                             call_rows(call, call->temporary), input->count);
    output->is_sorted = true;
    return SBT_OK;
}

enum sbt_status sbt_merge(struct call *call)
{
    const struct uarray *left = call->inputs[0], *right = call->inputs[1];

    if (left->type == SBT_TOTALS)
        return sbt_merge_totals(call);

    struct uarray *output = call_output(call, SBT_PAIRS, (uint64_t)left->count + right->count);

    if (!output)
        return SBT_NO_MEMORY;
    sbt_best_kernels()->merge(call_rows(call, left), left->count, call_rows(call, right),
                              right->count, call_rows(call, output));
    output->is_sorted = true;
    return SBT_OK;
}

static uint64_t at_most_per_key(const struct call *call, uint64_t most)
{
    uint64_t rows = 0;

    for (struct group group = before_first(call, call->inputs[0]); next_group(&group);)
        rows +=
            (uint64_t)(group.end - group.start) < most ? (uint64_t)(group.end - group.start) : most;
    return rows;
}

// The rows of an output that has up to `most` for each key, or NULL.
static void *output_per_key(struct call *call, enum sbt_type type, uint64_t most)
{
    struct uarray *output = call_output(call, type, at_most_per_key(call, most));

    if (!output)
        return NULL;
    output->is_sorted = true;
    return call_rows(call, output);
}

enum sbt_status sbt_sum_count(struct call *call)
{
    struct sbt_total *next = output_per_key(call, SBT_TOTALS, 1);

    if (!next)
        return SBT_NO_MEMORY;
    for (struct group group = before_first(call, call->inputs[0]); next_group(&group);) {
        int64_t sum = 0;

        for (const int64_t *pair = group.start; pair < group.end; pair++)
            sum += sbt_value_of(*pair);
        *next++ = (struct sbt_total){sbt_key_of(*group.start), group.end - group.start, sum};
    }
    return SBT_OK;
}

enum sbt_status sbt_top_k(struct call *call)
{
    int64_t k = call->request->arguments[0], most = k < 0 ? -k : k;
    int64_t *next = output_per_key(call, SBT_PAIRS, most);

    if (!next)
        return SBT_NO_MEMORY;
    for (struct group group = before_first(call, call->inputs[0]); next_group(&group);) {
        int64_t taken = group.end - group.start < most ? group.end - group.start : most;
        const int64_t *pair = k < 0 ? group.start : group.end - taken;

        while (taken--)
            *next++ = *pair++;
    }
    return SBT_OK;
}

enum sbt_status sbt_unique(struct call *call)
{
    int64_t *next = output_per_key(call, SBT_PAIRS, 1);

    if (!next)
        return SBT_NO_MEMORY;
    for (struct group group = before_first(call, call->inputs[0]); next_group(&group);)
        *next++ = sbt_pair(sbt_key_of(*group.start), 0);
    return SBT_OK;
}

enum sbt_status sbt_median(struct call *call)
{
    int64_t *next = output_per_key(call, SBT_PAIRS, 1);

    if (!next)
        return SBT_NO_MEMORY;
    for (struct group group = before_first(call, call->inputs[0]); next_group(&group);)
        *next++ = group.start[(group.end - group.start - 1) / 2];
    return SBT_OK;
}

// With no `next`, it only counts them.
static uint64_t find_matches(const struct call *call, struct sbt_match *next)
{
    struct group left = before_first(call, call->inputs[0]);
    struct group right = before_first(call, call->inputs[call->input_count - 1]);
    uint64_t count = 0;

    for (bool more = call->input_count == 2 && next_group(&left) && next_group(&right); more;) {
        int32_t key = sbt_key_of(*left.start), right_key = sbt_key_of(*right.start);

        if (key == right_key) {
            count += (uint64_t)(left.end - left.start) * (right.end - right.start);
            for (const int64_t *a = left.start; next && a < left.end; a++)
                for (const int64_t *b = right.start; b < right.end; b++)
                    *next++ = (struct sbt_match){key, sbt_value_of(*a), sbt_value_of(*b)};
        }
        more = key <= right_key ? next_group(&left) : next_group(&right);
    }
    return count;
}

enum sbt_status sbt_join(struct call *call)
{
    const struct uarray *output = call_output(call, SBT_MATCHES, find_matches(call, NULL));

    if (!output)
        return SBT_NO_MEMORY;
    find_matches(call, call_rows(call, output));
    return SBT_OK;
}
