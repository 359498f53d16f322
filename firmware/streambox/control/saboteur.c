// SPDX-License-Identifier: Apache-2.0
#include "saboteur.h"

#include <stdio.h>

#include "../linux/clock.h"

enum kind {
    NONE,
    DROP_BATCH,
    DROP_SEGMENT,
    DROP_PART,
    DROP_RESULT,
    REPEAT_BATCH,
    REPEAT_CALL,
    REPEAT_PART,
    REPEAT_RESULT,
    MISROUTE_WINDOW,
    MISROUTE_STEP,
    MISROUTE_ARGUMENT,
    MISROUTE_EARLY,
    DELAY_INGRESS,
    DELAY_WORK,
    DELAY_RESULT,
    ALTER_BATCH,
    FORGE_REFERENCE,
};

const char *const sabotage_names[] = {
    [NONE] = "none",
    [DROP_BATCH] = "drop-batch",
    [DROP_SEGMENT] = "drop-segment",
    [DROP_PART] = "drop-part",
    [DROP_RESULT] = "drop-result",
    [REPEAT_BATCH] = "repeat-batch",
    [REPEAT_CALL] = "repeat-call",
    [REPEAT_PART] = "repeat-part",
    [REPEAT_RESULT] = "repeat-result",
    [MISROUTE_WINDOW] = "misroute-window",
    [MISROUTE_STEP] = "misroute-step",
    [MISROUTE_ARGUMENT] = "misroute-argument",
    [MISROUTE_EARLY] = "misroute-early",
    [DELAY_INGRESS] = "delay-ingress",
    [DELAY_WORK] = "delay-work",
    [DELAY_RESULT] = "delay-result",
    [ALTER_BATCH] = "alter-batch",
    [FORGE_REFERENCE] = "forge-reference",
    NULL,
};

static struct ports honest;
static struct sabotage plot;
static bool is_feigning; // a watermark that the source never sent

static bool strikes(enum kind kind, bool is_a_chance)
{
    if (plot.kind != kind || !is_a_chance || plot.spared--)
        return false;
    plot.kind = NONE;
    printf("{\"sabotaged\": \"%s\"}\n", sabotage_names[kind]);
    return true;
}

static void delay(enum kind kind, bool is_a_chance)
{
    if (strikes(kind, is_a_chance))
        sleep_us(plot.delay_ms * 1000LL);
}

static void skip(const struct sbt_request *request, struct sbt_reply *reply)
{
    *reply = (struct sbt_reply){.output_count = 1, .outputs = {{.reference = request->inputs[0]}}};
}

static void invoke(const struct sbt_request *asked, struct sbt_reply *reply, void *buffer,
                   size_t size)
{
    struct sbt_request request = *asked;
    bool is_batch = request.op == SBT_INGEST && request.frame.fields && size;
    bool gathers = request.op == SBT_MERGE || request.op == SBT_CONCAT;
    bool is_step = request.op > SBT_SEGMENT && !gathers;

    if (is_feigning || strikes(DROP_PART, gathers) || strikes(MISROUTE_STEP, is_step)) {
        skip(&request, reply);
        return;
    }
    if (strikes(REPEAT_PART, gathers))
        request.inputs[1] = request.inputs[0];
    if (strikes(MISROUTE_ARGUMENT, request.op == SBT_SEGMENT))
        request.arguments[0]++;
    if (strikes(FORGE_REFERENCE, request.input_count))
        request.inputs[0] ^= 1ull << 40;
    if (strikes(ALTER_BATCH, is_batch))
        ((uint8_t *)buffer)[size / 2] ^= 1;
    delay(DELAY_WORK, request.op == SBT_EGRESS);
    honest.invoke(&request, reply, buffer, size);
    if (strikes(REPEAT_BATCH, is_batch) || strikes(REPEAT_CALL, is_step))
        honest.invoke(&request, &(struct sbt_reply){0}, buffer, size);
    if (strikes(DROP_SEGMENT, request.op == SBT_SEGMENT && reply->output_count))
        reply->output_count--;
    if (strikes(MISROUTE_WINDOW, request.op == SBT_SEGMENT && reply->output_count))
        reply->outputs[0].window++;
}

// After a real watermark, the engine is told of one that closes every window.
static bool receive(struct arrival *arrival, int timeout_ms)
{
    static uint32_t streams_to_feign;
    static bool has_seen_an_end;

    if ((is_feigning = streams_to_feign)) {
        *arrival = (struct arrival){
            .frame = {.stream = --streams_to_feign, .value = SBT_END_OF_TIME - 1},
        };
        return true;
    }
    if (!honest.receive(arrival, timeout_ms))
        return false;
    if (strikes(DROP_BATCH, arrival->frame.fields)) {
        honest.acknowledge();
        return false;
    }

    bool is_watermark = !arrival->frame.fields;

    has_seen_an_end |= is_watermark && arrival->frame.value == SBT_END_OF_TIME;
    if (strikes(MISROUTE_EARLY, is_watermark && !has_seen_an_end))
        streams_to_feign = plot.streams;
    delay(DELAY_INGRESS, true);
    return true;
}

static void acknowledge(void)
{
    if (!is_feigning)
        honest.acknowledge();
    is_feigning = false;
}

static bool publish(const void *message, size_t size)
{
    bool is_result = ((const struct sbt_message *)message)->flags & SBT_HAS_RESULT;

    delay(DELAY_RESULT, is_result);
    if (strikes(REPEAT_RESULT, is_result))
        honest.publish(message, size);
    return strikes(DROP_RESULT, is_result) || honest.publish(message, size);
}

void sabotage(struct ports *ports, const struct sabotage *what)
{
    honest = *ports;
    plot = *what;
    *ports = (struct ports){invoke, receive, acknowledge, publish};
}
