// SPDX-License-Identifier: Apache-2.0
// Checks a request, runs its primitive, and logs it.
#include <string.h>

#include "call.h"
#include "platform.h"
#include "symmetric.h"

#define EVENTS (1 << SBT_EVENTS | 1 << SBT_WIDE_EVENTS)
#define PAIRS (1 << SBT_PAIRS)
#define TOTALS (1 << SBT_TOTALS)
#define ANY ((1 << SBT_TYPES) - 1)

struct signature {
    primitive *run; // none for those that make a message
    uint8_t least_inputs;
    uint8_t most_inputs;
    uint8_t types;
    uint8_t arguments;
    bool needs_order;
};

static const struct signature signatures[SBT_OPS] = {
    [SBT_INGEST] = {sbt_ingest, 0, 0, 0, 0, false},
    [SBT_EGRESS] = {NULL, 1, 1, ANY, 0, false},
    [SBT_SEGMENT] = {sbt_segment, 1, 1, EVENTS, 1, false},
    [SBT_FILTER_BAND] = {sbt_filter_band, 1, 1, EVENTS | PAIRS, 3, false},
    [SBT_KEY_BY] = {sbt_key_by, 1, 1, EVENTS, 1, false},
    [SBT_SORT] = {sbt_sort, 1, 1, PAIRS, 0, false},
    [SBT_MERGE] = {sbt_merge, 2, 2, PAIRS | TOTALS, 0, true},
    [SBT_CONCAT] = {sbt_concat, 2, SBT_MOST_INPUTS, ANY, 0, false},
    [SBT_COUNT] = {sbt_count, 1, 1, ANY, 0, false},
    [SBT_SUM] = {sbt_sum, 1, 1, EVENTS | PAIRS | TOTALS, 0, false},
    [SBT_SUM_COUNT] = {sbt_sum_count, 1, 1, PAIRS, 0, true},
    [SBT_TOP_K] = {sbt_top_k, 1, 1, PAIRS, 1, true},
    [SBT_UNIQUE] = {sbt_unique, 1, 1, PAIRS, 0, true},
    [SBT_MEDIAN] = {sbt_median, 1, 1, PAIRS, 0, true},
    [SBT_JOIN] = {sbt_join, 1, 2, PAIRS, 0, true},
    [SBT_AVERAGE] = {sbt_average, 1, 1, TOTALS, 0, true},
    [SBT_COUNTS] = {sbt_counts, 1, 1, TOTALS, 0, true},
    [SBT_ABOVE_MEAN] = {sbt_above_mean, 1, 1, TOTALS, 0, true},
    [SBT_DROP_SUBKEY] = {sbt_drop_subkey, 1, 1, PAIRS, 0, false},
    [SBT_LARGEST] = {sbt_largest, 1, 1, PAIRS, 0, false},
};

static bool derive_keys(struct sbt_plane *plane, struct sbt_hello *hello)
{
    uint8_t shared[SBT_KEY_BYTES];

    if (!sbt_agree(hello->owner, hello->exchange, shared))
        return false;
    sbt_new_signer(hello->signer);

    const struct sbt_keys keys = sbt_keys_of(shared, hello);

    memcpy(plane->ingress.key, keys.ingress, SBT_KEY_BYTES);
    memcpy(plane->egress.key, keys.egress, SBT_KEY_BYTES);
    return true;
}

enum sbt_status sbt_start(struct sbt_plane *plane, const struct sbt_settings *settings,
                          void *memory, struct sbt_hello *hello)
{
    memset(plane, 0, sizeof(*plane));
    *hello = (struct sbt_hello){.magic = SBT_HELLO_MAGIC, .protection = settings->protection};
    memcpy(hello->owner, settings->owner, SBT_KEY_BYTES);
    if (settings->protection > SBT_SECURE ||
        (settings->protection != SBT_INSECURE && !derive_keys(plane, hello)))
        return SBT_BAD_REQUEST;
    uarrays_init(&plane->uarrays, memory, settings->memory_bytes);
    plane->protection = settings->protection;
    plane->egress.sign_every_ms = settings->sign_every_ms;
    plane->started_ms = plane->egress.signed_ms = sbt_now_ms();
    plane->is_open = true;
    return SBT_OK;
}

void sbt_log(struct sbt_plane *plane, const struct audit_record *record)
{
    if (plane->protection != SBT_INSECURE)
        audit_append(&plane->audit, record, sbt_now_ms() - plane->started_ms);
}

static struct uarray *open_for(struct call *call, enum sbt_type type, uint64_t rows,
                               enum sbt_hint hint)
{
    const struct placement placement = {hint, call->request->after, call};

    sbt_lock();
    struct uarray *array = uarray_open(&call->plane->uarrays, type, rows, &placement);

    if (array)
        array->count = rows;
    sbt_unlock();
    return array;
}

struct uarray *call_output(struct call *call, enum sbt_type type, uint64_t rows)
{
    struct uarray *output = open_for(call, type, rows, call->request->hint);

    if (output) {
        output->window = call->input_count ? call->inputs[0]->window : SBT_UNSEGMENTED;
        output->watermark = call->input_count ? call->inputs[0]->watermark : 0;
        call->outputs[call->output_count++] = output;
    }
    return output;
}

struct uarray *call_pass_on(struct call *call)
{
    call->input_count = 0;
    return call->outputs[call->output_count++] = call->inputs[0];
}

struct uarray *call_temporary(struct call *call, enum sbt_type type, uint64_t rows)
{
    return call->temporary = open_for(call, type, rows, SBT_IN_PARALLEL);
}

static enum sbt_status take_inputs(struct call *call)
{
    const struct sbt_request *request = call->request;

    if (request->op >= SBT_OPS || request->op == SBT_WATERMARK || request->op == SBT_REFUSED)
        return SBT_BAD_REQUEST;

    const struct signature *signature = &signatures[request->op];

    if (request->input_count < signature->least_inputs ||
        request->input_count > signature->most_inputs || request->hint > SBT_AFTER ||
        request->follower_count > SBT_MOST_FOLLOWERS ||
        (!signature->run && call->buffer_size < SBT_MOST_MESSAGE_BYTES))
        return SBT_BAD_REQUEST;
    for (uint32_t n = 0; n < request->input_count; n++) {
        struct uarray *input = uarray_find(&call->plane->uarrays, request->inputs[n]);

        if (!input || input->holder)
            return SBT_BAD_REFERENCE;
        input->holder = call;
        call->inputs[call->input_count++] = input;
        if (!(signature->types >> input->type & 1) || input->type != call->inputs[0]->type ||
            (signature->needs_order && !input->is_sorted) || (signature->run && input->sent))
            return SBT_BAD_REQUEST;
        audit_note(&call->record, AUDIT_INPUTS, input->id);
    }
    for (uint32_t n = 0; n < signature->arguments; n++)
        audit_note(&call->record, AUDIT_ARGUMENTS, request->arguments[n]);
    return SBT_OK;
}

// A hint is logged as how far before the output its predecessor's id lies.
static void note_hint(struct call *call)
{
    const struct uarray *output = call->outputs[0];
    const struct uarray *before = uarray_find(&call->plane->uarrays, output->after);

    audit_note(&call->record, AUDIT_ARGUMENTS, before ? output->id - before->id : 0);
}

static void commit(struct call *call, struct sbt_reply *reply)
{
    struct uarrays *all = &call->plane->uarrays;

    for (uint32_t n = 0; n < call->output_count; n++) {
        struct uarray *output = call->outputs[n];

        uarray_produce(all, output);
        audit_note(&call->record, AUDIT_OUTPUTS, output->id);
        reply->outputs[n].reference = output->reference;
        reply->outputs[n].window = output->window;
    }
    reply->output_count = call->output_count;
    if (call->request->op > SBT_SEGMENT)
        note_hint(call);
    for (uint32_t n = 0; n < call->input_count; n++)
        uarray_retire(all, call->inputs[n]);
    sbt_log(call->plane, &call->record);
}

static void abandon(struct call *call, enum sbt_status status)
{
    struct audit_record refusal = {.op = SBT_REFUSED};

    for (uint32_t n = 0; n < call->output_count; n++)
        uarray_retire(&call->plane->uarrays, call->outputs[n]);
    for (uint32_t n = 0; n < call->input_count; n++)
        call->inputs[n]->holder = NULL;
    audit_note(&refusal, AUDIT_ARGUMENTS, call->request->op);
    audit_note(&refusal, AUDIT_ARGUMENTS, status);
    if (status != SBT_NO_MEMORY)
        sbt_log(call->plane, &refusal);
}

static enum sbt_status run_unlocked(struct call *call)
{
    struct sbt_plane *plane = call->plane;

    plane->calls_under_way++;
    sbt_unlock();
    enum sbt_status status = signatures[call->request->op].run(call);

    sbt_lock();
    plane->calls_under_way--;
    if (call->temporary)
        uarray_retire(&plane->uarrays, call->temporary);
    return status == SBT_OK && call->request->op == SBT_INGEST ? sbt_accept_frame(call) : status;
}

static enum sbt_status carry_out(struct call *call, struct sbt_reply *reply)
{
    struct sbt_plane *plane = call->plane;
    uint32_t op = call->request->op;
    bool only_empties_log = (op == SBT_FLUSH || op == SBT_FINISH) && !call->request->input_count &&
                            !call->request->hint && !call->request->follower_count &&
                            call->buffer_size >= SBT_MOST_MESSAGE_BYTES;

    if (!plane->is_open)
        return SBT_CLOSED;
    if (!only_empties_log && !audit_has_room(&plane->audit, plane->calls_under_way + 1))
        return SBT_LOG_FULL;

    enum sbt_status status = take_inputs(call);

    if (status == SBT_OK && signatures[op].run)
        status = run_unlocked(call);
    if (status != SBT_OK)
        abandon(call, status);
    else if (signatures[op].run)
        commit(call, reply);
    else
        sbt_emit(call, reply);
    return status;
}

void sbt_invoke_one(struct sbt_plane *plane, const struct sbt_request *request,
                    struct sbt_reply *reply, void *buffer, size_t buffer_size)
{
    struct call call = {
        .plane = plane,
        .request = request,
        .buffer = buffer,
        .buffer_size = buffer_size,
        .record.op = request->op,
    };

    memset(reply, 0, sizeof(*reply));
    sbt_lock();
    reply->status = carry_out(&call, reply);
    reply->used_bytes = uarrays_used_bytes(&plane->uarrays);
    reply->peak_bytes = plane->uarrays.peak_bytes;
    sbt_unlock();
}
