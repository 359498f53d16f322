// SPDX-License-Identifier: Apache-2.0
// A control plane that asks for anything, of a data plane with little memory.
#include <assert.h>
#include <sodium.h>
#include <string.h>

#include "plane.h"

#define KEPT 8
#define MOST_EVENTS 255

static struct sbt_plane plane;
static _Alignas(UARRAY_PAGE_BYTES) uint8_t memory[10 * UARRAY_PAGE_BYTES];
static uint8_t message[SBT_MOST_MESSAGE_BYTES];
static const uint8_t *next, *end;

static uint8_t byte(void)
{
    return next < end ? *next++ : 0;
}

// Mostly small, so that keys and windows meet.
static uint32_t word(void)
{
    static const uint32_t edges[] = {UINT32_MAX, UINT32_MAX - 1, INT32_MAX, 1u << 31, 65536, 4000};
    uint8_t chosen = byte();

    return chosen < 250 ? chosen % 40u : edges[chosen - 250];
}

static size_t make_frame(struct sbt_frame *frame, uint32_t *events)
{
    size_t stride = 1 + byte() % 7, words;

    *frame = (struct sbt_frame){.magic = SBT_FRAME_MAGIC, .sequence = plane.ingress.next_sequence};
    frame->stream = byte() % 3;
    frame->fields = (uint32_t[]){3, 4, 3, 0, 5}[byte() % 5];
    frame->value = frame->fields ? byte() : word();
    words = frame->value * frame->fields;
    for (size_t n = 0; n < words; n++)
        events[n] = n < 12 ? word() : events[n - 12] + stride / 4;
    return words * sizeof(*events);
}

// Whatever was asked, the uArrays lie apart, within memory, and free for the next call.
static void check_memory(void)
{
    size_t free_from = 0;

    for (const struct uarray *each = plane.uarrays.first; each; each = each->next) {
        assert(each->offset >= free_from);
        assert(each->state == UARRAY_RETIRED || (each->state == UARRAY_PRODUCED && !each->holder));
        assert((size_t)each->count * uarray_row_bytes[each->type] <= each->bytes);
        free_from = each->offset + each->bytes;
    }
    assert(free_from <= sizeof(memory));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint32_t events[5 * MOST_EVENTS];
    const struct sbt_settings settings = {SBT_CLEAR_INGRESS, sizeof(memory), UINT32_MAX, {9}};
    uint64_t kept[KEPT] = {0};
    uint32_t made = 0;

    assert(sodium_init() >= 0);
    assert(sbt_start(&plane, &settings, memory, &(struct sbt_hello){0}) == SBT_OK);
    for (next = data, end = data + size; next < end;) {
        uint8_t op = byte() % 32, shape = byte();
        struct sbt_request request = {
            .op = op > SBT_OPS || op == SBT_FINISH ? SBT_INGEST : op,
            .hint = shape >> 7,
            .after = kept[shape % KEPT],
        };
        struct sbt_reply reply;

        request.follower_count = byte() % 4 ? 0 : word();
        for (uint32_t n = 0; n < request.follower_count && n < 3; n++)
            request.followers[n] = (struct sbt_step){byte() % 32, {word(), word(), word()}};
        if (request.op == SBT_INGEST) {
            sbt_invoke(&plane, &request, &reply, events, make_frame(&request.frame, events));
        } else {
            request.input_count = (uint32_t[]){1, 1, 1, 2, 2, 3, 0, 17}[shape / KEPT % 8];
            for (uint32_t n = 0; n < 3; n++) {
                request.inputs[n] = kept[(made - 1 - byte() % 4) % KEPT];
                request.arguments[n] = word();
            }
            sbt_invoke(&plane, &request, &reply, message, sizeof(message));
        }
        assert(reply.status == SBT_OK || !reply.output_count);
        for (uint32_t n = 0; n < reply.output_count; n++)
            kept[made++ % KEPT] = reply.outputs[n].reference;
        check_memory();
    }
    return 0;
}
