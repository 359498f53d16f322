// SPDX-License-Identifier: Apache-2.0
// One request while it is carried out, and the primitives that do so. calls.h says what each does.
#pragma once

#include "plane.h"

struct call {
    struct sbt_plane *plane;
    const struct sbt_request *request;
    void *buffer;
    size_t buffer_size;
    struct uarray *inputs[SBT_MOST_INPUTS];
    uint32_t input_count;
    struct uarray *outputs[SBT_MOST_OUTPUTS];
    uint32_t output_count;
    struct uarray *temporary;
    struct audit_record record;
};

// A new output in its input's window, or NULL if memory is short. It starts with `rows` rows, and
// the primitive may lower its count. This may move the call's other uArrays.
struct uarray *call_output(struct call *call, enum sbt_type type, uint64_t rows);

// Makes the first input the output, under a new reference.
struct uarray *call_pass_on(struct call *call);

// Room that lasts as long as the call, or NULL. This too may move the call's uArrays.
struct uarray *call_temporary(struct call *call, enum sbt_type type, uint64_t rows);

static inline void *call_rows(const struct call *call, const struct uarray *array)
{
    return uarray_rows(&call->plane->uarrays, array);
}

static inline size_t words_of(const struct uarray *events)
{
    return uarray_row_bytes[events->type] / sizeof(uint32_t);
}

// False if that overflows.
static inline bool add_total(struct sbt_total *to, const struct sbt_total *more)
{
    return !__builtin_add_overflow(to->count, more->count, &to->count) &&
           !__builtin_add_overflow(to->sum, more->sum, &to->sum);
}

// These run without the lock, and change nothing but their outputs unless they succeed.
typedef enum sbt_status primitive(struct call *call);

primitive sbt_ingest, sbt_segment;
primitive sbt_filter_band, sbt_key_by, sbt_concat, sbt_count, sbt_sum, sbt_drop_subkey, sbt_largest;
primitive sbt_sort, sbt_merge, sbt_sum_count, sbt_top_k, sbt_unique, sbt_median, sbt_join;
primitive sbt_merge_totals, sbt_average, sbt_counts, sbt_above_mean;

// These run under the lock, as a call ends.
enum sbt_status sbt_accept_frame(struct call *call);
void sbt_emit(struct call *call, struct sbt_reply *reply);

// As sbt_invoke, but with no followers.
void sbt_invoke_one(struct sbt_plane *plane, const struct sbt_request *request,
                    struct sbt_reply *reply, void *buffer, size_t buffer_size);

void sbt_log(struct sbt_plane *plane, const struct audit_record *record);
