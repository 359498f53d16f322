// SPDX-License-Identifier: Apache-2.0
/* The library as an app uses it: what it keeps, reads again, and does after a failure. */
#include "sample.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const struct sti_text text = {"a Aa b", "b", 6, 1};

static struct sti *open_sample(uint32_t threads)
{
    struct sti *engine;
    assert(sti_open(sample_save(), &(struct sti_options){.threads = threads}, &engine) == STI_OK);
    return engine;
}

static struct sti_plan plan_of(uint32_t width, uint32_t bits, uint32_t preloaded)
{
    struct sti_plan plan = {.depth = SAMPLE_LAYERS, .width = width, .preloaded = preloaded};
    memset(plan.bits, bits, sizeof plan.bits);
    return plan;
}

static struct sti_result answer(struct sti *engine, const struct sti_plan *plan)
{
    struct sti_result result;
    assert(!plan || sti_adopt(engine, plan) == STI_OK);
    assert(sti_classify(engine, &text, &result) == STI_OK);
    return result;
}

/* A bit for each layer that was read. */
static unsigned layers_read(struct sti_result result)
{
    unsigned layers = 0;
    for (uint32_t layer = 0; layer < SAMPLE_LAYERS; layer++)
        layers |= (result.io[layer].end_ns > 0) << layer;
    return layers;
}

static void back_to_back_runs_reuse_what_the_buffer_has_room_for(void)
{
    struct sti *engine = open_sample(1);
    struct sti_plan plan = plan_of(2, 5, 3);
    assert(layers_read(answer(engine, &plan)) == 0xf);
    assert(layers_read(answer(engine, NULL)) == 0xe);
    plan.preloaded = 8;
    assert(layers_read(answer(engine, &plan)) == 0xe);
    assert(layers_read(answer(engine, NULL)) == 0);
    plan.bits[2][1] = 2;
    assert(layers_read(answer(engine, &plan)) == 0x4);
    plan.preloaded = 4;
    assert(layers_read(answer(engine, &plan)) == 0xc);
    plan = plan_of(2, 2, 2);
    assert(sti_adopt(engine, &plan) == STI_OK && sti_fill(engine) == STI_OK);
    assert(layers_read(answer(engine, NULL)) == 0xe);
    sti_close(engine);
}

static void check_order(const struct sti_plan *plan, const struct sti_result *result)
{
    for (uint32_t layer = 0; layer < plan->depth; layer++) {
        assert(result->io[layer].end_ns <= result->compute[plan->serial ? 0 : layer].start_ns);
        if (!plan->serial && layer >= 2 && (layer - 2) * plan->width >= plan->preloaded)
            assert(result->io[layer].start_ns > result->compute[layer - 2].start_ns);
    }
}

static void an_answer_owes_nothing_to_earlier_plans_threads_or_the_buffer(void)
{
    struct sti *veteran = open_sample(3);
    for (int round = 0; round < 40; round++) {
        struct sti_plan plan = plan_of(1 + rand() % 2, 2, 0);
        plan.depth = 1 + rand() % SAMPLE_LAYERS;
        for (uint32_t n = 0; n < 2 * SAMPLE_LAYERS; n++)
            plan.bits[n / 2][n % 2] = (uint8_t[]){2, 5, 32}[round % 8 ? rand() % 3 : 2];
        struct sti *fresh = open_sample(1);
        struct sti_result wanted = answer(fresh, &plan);
        sti_close(fresh);

        plan.preloaded = rand() % 10;
        plan.serial = rand() % 4 == 0;
        plan.holds_embeddings = rand() % 2;
        struct sti_result got = answer(veteran, &plan);
        assert(!memcmp(got.logits, wanted.logits, sizeof got.logits));
        assert((got.embedding_io.end_ns == 0) == plan.holds_embeddings);
        check_order(&plan, &got);
    }
    sti_close(veteran);
}

static void a_new_goal_needs_no_new_measurements(void)
{
    struct sti *engine = open_sample(1), *other = open_sample(2);
    struct sti_profile profile;
    assert(sti_measure(engine, 8, &profile) == STI_OK && sti_fits(engine, 8, &profile));
    assert(!sti_fits(engine, 9, &profile) && !sti_fits(other, 8, &profile));

    struct sti_plan plan;
    struct sti_goal goal = {.deadline_ns = INT64_MAX / 2, .buffer_bytes = UINT64_MAX};
    assert(sti_make_plan(engine, &profile, &goal, &plan) == STI_OK && plan.meets_deadline);
    assert(plan.depth == SAMPLE_LAYERS && plan.bits[0][0] == 32 && plan.streamed_bytes == 0);
    answer(engine, &plan);
    goal = (struct sti_goal){.deadline_ns = 1};
    assert(sti_make_plan(engine, &profile, &goal, &plan) == STI_OK && !plan.meets_deadline);
    assert(plan.depth == 1 && layers_read(answer(engine, &plan)) == 1);

    profile.embedding_ns++;
    assert(!sti_fits(engine, 8, &profile));
    sti_close(engine);
    sti_close(other);
}

static void after_a_damaged_shard_the_engine_goes_on(void)
{
    struct sti *engine = open_sample(2);
    struct sti_plan plan = plan_of(2, 5, 1);
    struct sti_result wanted = answer(engine, &plan), result;
    uint8_t *byte = sample + sample_entry(2, 2)->shards[1][1][WRITING_HALF].offset;
    *byte ^= 1;
    sample_save();
    for (int n = 0; n < 2; n++) {
        assert(sti_classify(engine, &text, &result) == STI_BAD_FILE);
        assert(strstr(sti_error(), "shard 2 of layer 3 at 5 bits"));
    }
    assert(sti_verify(engine) == STI_BAD_FILE);
    *byte ^= 1;
    sample_save();
    assert(sti_verify(engine) == STI_OK);
    assert(!memcmp(answer(engine, NULL).logits, wanted.logits, sizeof wanted.logits));

    plan.bits[3][0] = 4;
    assert(sti_adopt(engine, &plan) == STI_BAD_INPUT && strstr(sti_error(), "2, 5, 32"));
    assert(sti_classify(engine, &text, &result) == STI_BAD_INPUT);
    sti_close(engine);
}

int main(void)
{
    assert(checksum("123456789", 9) == 0xcbf43926);
    sample_make();
    back_to_back_runs_reuse_what_the_buffer_has_room_for();
    an_answer_owes_nothing_to_earlier_plans_threads_or_the_buffer();
    a_new_goal_needs_no_new_measurements();
    after_a_damaged_shard_the_engine_goes_on();
}
