// SPDX-License-Identifier: Apache-2.0
#include "call.h"
#include "platform.h"
#include "symmetric.h"

static bool is_well_formed(const struct sbt_frame *frame, size_t size)
{
    if (frame->magic != SBT_FRAME_MAGIC || frame->stream >= SBT_STREAMS ||
        frame->sequence == UINT32_MAX)
        return false;
    if (!frame->fields)
        return size == 0;
    return (frame->fields == 3 || frame->fields == 4) && size <= SBT_MOST_BATCH_BYTES &&
           size == (uint64_t)frame->value * frame->fields * sizeof(uint32_t);
}

enum sbt_status sbt_ingest(struct call *call)
{
    const struct sbt_frame *frame = &call->request->frame;
    struct sbt_envelope envelope = {
        .key = call->plane->ingress.key,
        .nonce = frame->nonce,
        .header = frame,
        .header_size = offsetof(struct sbt_frame, nonce),
        .body = (uint8_t[1]){0},
        .body_size = call->buffer_size,
    };

    if (!is_well_formed(frame, call->buffer_size))
        return SBT_MALFORMED_FRAME;
    if (frame->fields) {
        enum sbt_type type = frame->fields == 3 ? SBT_EVENTS : SBT_WIDE_EVENTS;
        const struct uarray *batch = call_output(call, type, frame->value);

        if (!batch)
            return SBT_NO_MEMORY;
        envelope.body = call_rows(call, batch);
        // Before the check, or Linux could change the events after it.
        if (call->buffer_size)
            sbt_copy(envelope.body, call->buffer, call->buffer_size);
    }
    if (call->plane->protection == SBT_SECURE && !sbt_unseal(&envelope, frame->tag))
        return SBT_ALTERED_FRAME;
    return SBT_OK;
}

// A frame may skip ahead. The log then shows which ones never came.
enum sbt_status sbt_accept_frame(struct call *call)
{
    const struct sbt_frame *frame = &call->request->frame;
    uint32_t *watermark = &call->plane->ingress.watermarks[frame->stream];

    if (frame->sequence < call->plane->ingress.next_sequence)
        return SBT_REPEATED_FRAME;
    if (!frame->fields && frame->value < *watermark)
        return SBT_MALFORMED_FRAME;
    call->plane->ingress.next_sequence = frame->sequence + 1;
    audit_note(&call->record, AUDIT_ARGUMENTS, frame->sequence);
    audit_note(&call->record, AUDIT_ARGUMENTS, frame->stream);
    audit_note(&call->record, AUDIT_ARGUMENTS, frame->value);
    audit_note(&call->record, AUDIT_ARGUMENTS, frame->sent_ms);
    if (frame->fields) {
        call->outputs[0]->watermark = *watermark;
    } else {
        *watermark = frame->value;
        call->record.op = SBT_WATERMARK;
    }
    return SBT_OK;
}
