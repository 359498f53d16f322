// SPDX-License-Identifier: Apache-2.0
// A request's followers, each as if the control plane had asked for it by itself.
#include <string.h>

#include "call.h"

struct chain {
    struct sbt_plane *plane;
    const struct sbt_request *request;
    uint32_t count;
    struct sbt_reply *reply;
    void *buffer;
    size_t buffer_size;
};

static bool take_step(const struct chain *chain, const struct sbt_output *input,
                      struct sbt_reply *outcome)
{
    const struct sbt_step *step = &chain->request->followers[input->followers_done];
    bool is_hinted = input == chain->reply->outputs && input->followers_done + 1 == chain->count;
    struct sbt_request request = {
        .op = step->op,
        .input_count = 1,
        .inputs = {input->reference},
        .hint = is_hinted ? chain->request->hint : SBT_IN_PARALLEL,
        .after = chain->request->after,
    };

    memcpy(request.arguments, step->arguments, sizeof(request.arguments));
    sbt_invoke_one(chain->plane, &request, outcome, chain->buffer, chain->buffer_size);
    chain->reply->used_bytes = outcome->used_bytes;
    chain->reply->peak_bytes = outcome->peak_bytes;
    return outcome->status == SBT_OK;
}

static void follow(const struct chain *chain, struct sbt_output *output)
{
    struct sbt_reply outcome;

    while (output->followers_done < chain->count && !chain->reply->message_bytes &&
           chain->request->followers[output->followers_done].op != SBT_SEGMENT &&
           take_step(chain, output, &outcome)) {
        chain->reply->message_bytes = outcome.message_bytes;
        output->followers_done += !outcome.more_rows;
        if (outcome.output_count)
            output->reference = outcome.outputs[0].reference;
    }
}

void sbt_invoke(struct sbt_plane *plane, const struct sbt_request *request, struct sbt_reply *reply,
                void *buffer, size_t buffer_size)
{
    uint32_t count = request->follower_count;
    const struct chain chain = {plane, request, count, reply, buffer, buffer_size};
    struct sbt_request first = *request;
    struct sbt_reply segments;

    first.hint = count ? SBT_IN_PARALLEL : request->hint;
    sbt_invoke_one(plane, &first, reply, buffer, buffer_size);
    if (count && request->followers[0].op == SBT_SEGMENT && reply->output_count == 1 &&
        take_step(&chain, reply->outputs, &segments)) {
        *reply = segments;
        for (uint32_t n = 0; n < reply->output_count; n++)
            reply->outputs[n].followers_done = 1;
    }
    for (uint32_t n = 0; n < reply->output_count; n++)
        if (reply->outputs[n].window != SBT_UNSEGMENTED)
            follow(&chain, &reply->outputs[n]);
}
