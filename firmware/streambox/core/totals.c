// SPDX-License-Identifier: Apache-2.0
// The primitives on totals that are sorted by key, with each key once.
#include "call.h"

enum sbt_status sbt_merge_totals(struct call *call)
{
    const struct uarray *left = call->inputs[0], *right = call->inputs[1];
    struct uarray *output = call_output(call, SBT_TOTALS, (uint64_t)left->count + right->count);

    if (!output)
        return SBT_NO_MEMORY;

    const struct sbt_total *a = call_rows(call, left), *a_end = a + left->count;
    const struct sbt_total *b = call_rows(call, right), *b_end = b + right->count;
    struct sbt_total *merged = call_rows(call, output);
    size_t count = 0;

    while (a < a_end || b < b_end) {
        const struct sbt_total *least = b == b_end || (a < a_end && a->key < b->key) ? a++ : b++;

        if (!count || merged[count - 1].key != least->key)
            merged[count++] = *least;
        else if (!add_total(&merged[count - 1], least))
            return SBT_OVERFLOW;
    }
    output->count = count;
    output->is_sorted = true;
    return SBT_OK;
}

static int64_t mean_of(const struct sbt_total *total)
{
    return total->count ? total->sum / total->count - (total->sum % total->count < 0) : 0;
}

static int64_t count_of(const struct sbt_total *total)
{
    return total->count;
}

static enum sbt_status to_pairs(struct call *call, int64_t (*value_of)(const struct sbt_total *))
{
    struct uarray *output = call_output(call, SBT_PAIRS, call->inputs[0]->count);

    if (!output)
        return SBT_NO_MEMORY;

    const struct sbt_total *totals = call_rows(call, call->inputs[0]);
    int64_t *pairs = call_rows(call, output);

    for (size_t n = 0; n < output->count; n++) {
        int64_t value = value_of(&totals[n]);

        if (value > INT32_MAX)
            return SBT_OVERFLOW;
        pairs[n] = sbt_pair(totals[n].key, value);
    }
    output->is_sorted = true;
    return SBT_OK;
}

enum sbt_status sbt_average(struct call *call)
{
    return to_pairs(call, mean_of);
}

enum sbt_status sbt_counts(struct call *call)
{
    return to_pairs(call, count_of);
}

enum sbt_status sbt_above_mean(struct call *call)
{
    struct sbt_total *totals = call_rows(call, call->inputs[0]), all = {0};
    size_t count = call->inputs[0]->count, kept = 0;

    for (size_t n = 0; n < count; n++)
        if (!add_total(&all, &totals[n]))
            return SBT_OVERFLOW;
    for (size_t n = 0; n < count; n++)
        if ((__int128)totals[n].sum * all.count > (__int128)all.sum * totals[n].count)
            totals[kept++] = totals[n];
    call_pass_on(call)->count = kept;
    return SBT_OK;
}
