// SPDX-License-Identifier: Apache-2.0
// What the data plane refuses. Whether its results are right is for DuckDB to say.
#include <assert.h>
#include <sodium.h>
#include <string.h>

#include "plane.h"

#define EVENTS 1000

static struct sbt_plane plane;
static _Alignas(UARRAY_PAGE_BYTES) uint8_t memory[7 * UARRAY_PAGE_BYTES];
static uint8_t message[SBT_MOST_MESSAGE_BYTES];
static uint32_t events[EVENTS][3];
static struct sbt_reply reply;

static void start(void)
{
    const struct sbt_settings settings = {SBT_SECURE, sizeof(memory), 0, {9}};

    assert(sbt_start(&plane, &settings, memory, &(struct sbt_hello){0}) == SBT_OK);
}

static struct sbt_frame sealed(uint32_t sequence, uint32_t fields, uint32_t value)
{
    struct sbt_frame frame = {SBT_FRAME_MAGIC, sequence, 0, fields, value, 0, {sequence}, {0}};

    memset(events, 0, sizeof(events));
    crypto_aead_chacha20poly1305_ietf_encrypt_detached(
        (uint8_t *)events, frame.tag, NULL, (uint8_t *)events, fields * value * 4,
        (uint8_t *)&frame, offsetof(struct sbt_frame, nonce), NULL, frame.nonce, plane.ingress.key);
    return frame;
}

static enum sbt_status ingest(struct sbt_frame frame, size_t size)
{
    sbt_invoke(&plane, &(struct sbt_request){.op = SBT_INGEST, .frame = frame}, &reply, events,
               size);
    return reply.status;
}

static enum sbt_status ask(enum sbt_op op, uint64_t first, uint64_t second)
{
    const struct sbt_request request = {
        .op = op, .input_count = !!first + !!second, .inputs = {first, second}};

    sbt_invoke(&plane, &request, &reply, message, sizeof(message));
    return reply.status;
}

static uint64_t output_of(enum sbt_status status)
{
    assert(status == SBT_OK && reply.output_count == 1);
    return reply.outputs[0].reference;
}

static void any_altered_bit_of_a_frame_is_refused(void)
{
    start();
    for (size_t bit = 0; bit < 8 * (sizeof(struct sbt_frame) + 24); bit++) {
        struct sbt_frame frame = sealed(0, 3, 2);
        size_t at = bit / 8;

        *(at < sizeof(frame) ? (uint8_t *)&frame + at : (uint8_t *)events + at - sizeof(frame)) ^=
            1 << bit % 8;
        ingest(frame, 24);
        assert(reply.status == SBT_ALTERED_FRAME || reply.status == SBT_MALFORMED_FRAME);
        assert(plane.audit.records == 1 && !reply.used_bytes && ask(SBT_FLUSH, 0, 0) == SBT_OK);
    }
    assert(ingest(sealed(0, 3, 2), 24) == SBT_OK);
}

static void frames_come_once_and_watermarks_never_go_back(void)
{
    start();
    assert(ingest(sealed(0, 3, 2), 23) == SBT_MALFORMED_FRAME);
    assert(ingest(sealed(0, 3, 2), 24) == SBT_OK);
    assert(ingest(sealed(0, 3, 2), 24) == SBT_REPEATED_FRAME);
    assert(ingest(sealed(5, 0, 1000), 0) == SBT_OK);
    assert(ingest(sealed(4, 3, 2), 24) == SBT_REPEATED_FRAME);
    assert(ingest(sealed(6, 0, 999), 0) == SBT_MALFORMED_FRAME);
    assert(plane.audit.records == 6);
}

static void a_refused_call_is_logged_and_leaves_its_inputs(void)
{
    start();

    uint64_t batch = output_of(ingest(sealed(0, 3, 2), 24));

    assert(ask(SBT_KEY_BY, batch ^ 1ull << 40, 0) == SBT_BAD_REFERENCE);
    assert(ask(SBT_CONCAT, batch, batch) == SBT_BAD_REFERENCE);
    assert(ask(SBT_SORT, batch, 0) == SBT_BAD_REQUEST);
    assert(ask(SBT_SEGMENT, batch, 0) == SBT_BAD_REQUEST);
    assert(ask(SBT_OPS, batch, 0) == SBT_BAD_REQUEST);

    uint64_t pairs = output_of(ask(SBT_KEY_BY, batch, 0));

    assert(ask(SBT_KEY_BY, batch, 0) == SBT_BAD_REFERENCE);
    assert(ask(SBT_UNIQUE, pairs, 0) == SBT_BAD_REQUEST);
    assert(ask(SBT_UNIQUE, output_of(ask(SBT_SORT, pairs, 0)), 0) == SBT_OK);
    assert(plane.audit.records == 11);
    assert(ask(SBT_FINISH, 0, 0) == SBT_OK && ask(SBT_FLUSH, 0, 0) == SBT_CLOSED);
}

static void a_call_that_lacks_memory_can_be_made_again(void)
{
    start();

    uint64_t first = output_of(ingest(sealed(0, 3, EVENTS), sizeof(events)));
    uint64_t second = output_of(ingest(sealed(1, 3, EVENTS), sizeof(events)));

    assert(ingest(sealed(2, 3, EVENTS), sizeof(events)) == SBT_NO_MEMORY);
    assert(ask(SBT_KEY_BY, first, 0) == SBT_NO_MEMORY && plane.audit.records == 2);
    assert(ask(SBT_EGRESS, second, 0) == SBT_OK && ask(SBT_KEY_BY, first, 0) == SBT_OK);
    assert(ingest(sealed(2, 3, EVENTS), sizeof(events)) == SBT_OK);
}

static void nothing_happens_while_the_log_has_no_room_for_it(void)
{
    start();

    uint64_t batch = output_of(ingest(sealed(0, 3, 2), 24));

    while (ask(SBT_OPS, 0, 0) == SBT_BAD_REQUEST)
        assert(plane.audit.words <= AUDIT_ROW_WORDS);
    assert(reply.status == SBT_LOG_FULL && ask(SBT_EGRESS, batch, 0) == SBT_LOG_FULL);
    assert(ask(SBT_FLUSH, batch, 0) == SBT_LOG_FULL && ask(SBT_FLUSH, 0, 0) == SBT_OK);
    assert(ask(SBT_EGRESS, batch, 0) == SBT_OK);
}

int main(void)
{
    assert(sodium_init() >= 0);
    any_altered_bit_of_a_frame_is_refused();
    frames_come_once_and_watermarks_never_go_back();
    a_refused_call_is_logged_and_leaves_its_inputs();
    a_call_that_lacks_memory_can_be_made_again();
    nothing_happens_while_the_log_has_no_room_for_it();
}
