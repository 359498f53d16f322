// SPDX-License-Identifier: Apache-2.0
// Messages to the consumer: a result or none, and the audit log up to it.
#include <string.h>

#include "call.h"
#include "platform.h"
#include "symmetric.h"

static void add_rows(struct call *call, struct sbt_message *header, uint8_t *body)
{
    struct uarray *result = call->inputs[0];
    size_t row_bytes = uarray_row_bytes[result->type];
    uint32_t rows = result->count - result->sent;

    header->flags |= SBT_HAS_RESULT;
    if (rows > SBT_MOST_RESULT_BYTES / row_bytes) {
        rows = SBT_MOST_RESULT_BYTES / row_bytes;
        header->flags |= SBT_MORE_ROWS;
    }
    header->window = result->window;
    header->type = result->type;
    header->row_bytes = rows * row_bytes;
    sbt_copy(body, (uint8_t *)call_rows(call, result) + result->sent * row_bytes,
             header->row_bytes);
    result->sent += rows;
    result->holder = NULL;
    if (!(header->flags & SBT_MORE_ROWS))
        uarray_retire(&call->plane->uarrays, result);
    sbt_log(call->plane, &call->record);
}

// Returns the size with the tag, and with the signature if the header asks for one.
static size_t protect(struct sbt_plane *plane, const struct sbt_message *header, size_t size)
{
    uint8_t *message = plane->egress.message, *chain = plane->egress.chain;
    const uint32_t nonce[SBT_NONCE_BYTES / sizeof(uint32_t)] = {header->sequence};
    const struct sbt_envelope envelope = {
        .key = plane->egress.key,
        .nonce = (const uint8_t *)nonce,
        .header = header,
        .header_size = sizeof(*header),
        .body = message + sizeof(*header),
        .body_size = size - sizeof(*header),
    };

    sbt_seal(&envelope, message + size);
    size += SBT_TAG_BYTES;
    sbt_extend(chain, message, size);
    if (!(header->flags & SBT_SIGNED))
        return size;
    sbt_sign(chain, message + size);
    plane->egress.signed_ms = sbt_now_ms();
    return size + SBT_SIGNATURE_BYTES;
}

void sbt_emit(struct call *call, struct sbt_reply *reply)
{
    struct sbt_plane *plane = call->plane;
    struct sbt_message header = {SBT_MESSAGE_MAGIC, plane->egress.next_sequence++, 0, 0, 0, 0, 0};
    uint8_t *body = plane->egress.message + sizeof(header);
    bool is_protected = plane->protection != SBT_INSECURE;

    if (call->input_count)
        add_rows(call, &header, body);
    // The sequence number is the nonce, so it must not wrap.
    if (call->request->op == SBT_FINISH || header.sequence == UINT32_MAX) {
        header.flags |= SBT_LAST;
        plane->is_open = false;
    }
    if (is_protected &&
        (!plane->is_open || sbt_now_ms() - plane->egress.signed_ms >= plane->egress.sign_every_ms))
        header.flags |= SBT_SIGNED;
    header.audit_bytes = audit_compress(&plane->audit, body + header.row_bytes);
    memcpy(plane->egress.message, &header, sizeof(header));

    size_t size = sizeof(header) + header.row_bytes + header.audit_bytes;

    reply->message_bytes = is_protected ? protect(plane, &header, size) : size;
    reply->more_rows = (header.flags & SBT_MORE_ROWS) != 0;
    sbt_copy(call->buffer, plane->egress.message, reply->message_bytes);
}
