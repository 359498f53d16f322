// SPDX-License-Identifier: Apache-2.0
#include "planner.h"

#include "random.h"

#include <assert.h>
#include <string.h>

#define MS 1000000LL
#define DEEPEST 8
#define WIDEST 6

/* An index whose shards have so many bytes for each bit, and a device that reads them. */
static struct file_header header;
static struct layer_entry entries[2 * DEEPEST];
static float importance[DEEPEST * WIDEST];
static struct sti_profile profile;
static struct sti_goal goal;
static const struct model model = {&header, entries, importance};
static const struct planner planner = {&model, &profile, &goal};

static void set_up(uint32_t layers, uint32_t heads, uint32_t bytes_a_bit, int64_t ns_per_mib)
{
    header = (struct file_header){.layers = layers,
                                  .heads = heads,
                                  .width_count = 2,
                                  .widths = {heads / 2, heads},
                                  .fidelity_count = 6,
                                  .bits = {2, 3, 4, 5, 6, 32}};
    profile = (struct sti_profile){0};
    for (uint32_t n = 0; n < 2 * layers; n++) {
        for (uint32_t fidelity = 0; fidelity < header.fidelity_count; fidelity++) {
            uint32_t bits = header.bits[fidelity], width = header.widths[n / layers];
            for (uint32_t shard = 0; shard < width; shard++)
                for (int half = 0; half < HALVES; half++)
                    entries[n].shards[fidelity][shard][half].size = bytes_a_bit * bits / 2;
            entries[n].quality[fidelity].divergence = 1.0f / (bits * width * (n % layers + 1));
            profile.read_ns_per_mib[fidelity] = ns_per_mib;
        }
    }
}

/* The paper's: 2 layers of 3 shards, 1 s a layer, 0.1 s a bit, and a buffer of three at 2 bits. */
static void set_up_figure_4_6(void)
{
    set_up(2, 3, MIB, 100 * MS);
    for (uint32_t fidelity = 0; fidelity < header.fidelity_count; fidelity++)
        profile.layer_ns[0][fidelity] = profile.layer_ns[1][fidelity] = 1000 * MS;
    goal = (struct sti_goal){.deadline_ns = 2000 * MS, .buffer_bytes = 3 * 2 * MIB};
}

static void figure_4_6_accepts_a_and_b_and_rejects_c(void)
{
    static const struct {
        uint8_t bits[3];
        int64_t left_ms;
    } candidates[] = {{{2, 2, 2}, 400}, {{3, 3, 3}, 100}, {{5, 2, 4}, -100}};
    set_up_figure_4_6();
    for (size_t n = 0; n < COUNT_OF(candidates); n++) {
        struct sti_plan plan = {.depth = 2, .width = 3, .bits = {{2, 2, 2}}};
        memcpy(plan.bits[1], candidates[n].bits, 3);
        assert(planner_complete(&planner, &plan) == STI_OK);
        assert(plan.preloaded == 3 && plan.budgets_ns[0] == 0);
        assert(plan.budgets_ns[1] == candidates[n].left_ms * MS);
        assert(plan.meets_deadline == (candidates[n].left_ms >= 0));
    }
}

static void in_figure_4_6_the_whole_budget_is_spent_and_the_important_shard_gets_most(void)
{
    set_up_figure_4_6();
    entries[3].quality[0].divergence = 0; /* the figure is of this submodel */
    memcpy(importance, (float[]){1, 1, 1, 1, 2, 1}, 6 * sizeof(float));
    struct sti_plan plan;
    assert(planner_choose(&planner, &plan) == STI_OK && plan.meets_deadline);
    assert(plan.depth == 2 && plan.width == 3 && plan.budgets_ns[1] == 0);
    assert(!memcmp(plan.bits[0], (uint8_t[]){2, 2, 2}, 3));
    assert(!memcmp(plan.bits[1], (uint8_t[]){3, 4, 3}, 3));
}

static void on_a_shared_core_reading_delays_computing(void)
{
    set_up_figure_4_6();
    profile.reader_cpu_ns_per_mib[0] = 10 * MS;
    struct sti_plan plan = {.depth = 2, .width = 3, .bits = {{2, 2, 2}, {2, 2, 2}}};
    assert(planner_complete(&planner, &plan) == STI_OK);
    assert(plan.predicted_ns == 2060 * MS && !plan.meets_deadline);
}

/* All times are whole numbers of ticks, so that the pipeline can be played tick by tick. */
#define TICK_NS 600
static int64_t ticks_a_bit;

static void set_up_at_random(void)
{
    ticks_a_bit = between(1, 4);
    set_up(between(1, DEEPEST), between(2, WIDEST), MIB, ticks_a_bit * TICK_NS);
    profile.embedding_ns = between(0, 20) * TICK_NS;
    for (uint32_t width = 0; width < 2; width++)
        for (uint32_t fidelity = 0; fidelity < header.fidelity_count; fidelity++)
            profile.layer_ns[width][fidelity] = between(1, 15) * header.widths[width] * TICK_NS;
    for (uint32_t n = 0; n < 2 * header.layers; n++)
        for (uint32_t fidelity = 0; fidelity < header.fidelity_count; fidelity++)
            entries[n].quality[fidelity].divergence *= between(5, 20);
    for (size_t n = 0; n < COUNT_OF(importance); n++)
        importance[n] = between(0, 100);
    goal = (struct sti_goal){
        .method = rand() % 2 ? STI_ELASTIC : between(1, STI_PRELOAD_ALL),
        .deadline_ns = between(1, 600) * TICK_NS,
        .buffer_bytes = rand() % 3 ? between(0, 60) * MIB : 0,
        .working_bytes = rand() % 3 ? 0 : between(6, 80) * MIB,
        .bits = header.bits[rand() % header.fidelity_count],
    };
}

struct playback {
    int64_t end_ns, stalled_ns;
    uint64_t held_bytes, most_in_flight_bytes;
};

/* Reads and computes as early as it can, with two layers in flight. It knows nothing of budgets. */
static struct playback play(const struct sti_plan *plan)
{
    int64_t to_read[DEEPEST] = {0}, to_compute[DEEPEST] = {0};
    uint64_t bytes[DEEPEST] = {0};
    struct playback seen = {.end_ns = profile.embedding_ns};
    for (uint32_t n = 0; n < plan->depth * plan->width; n++) {
        uint32_t layer = n / plan->width, bits = plan->bits[layer][n % plan->width];
        uint32_t fidelity = bits == 32 ? 5 : bits - 2, width = plan->width == header.heads;
        to_compute[layer] += profile.layer_ns[width][fidelity] / plan->width / TICK_NS;
        *(n < plan->preloaded ? &seen.held_bytes : &bytes[layer]) += (uint64_t)bits * MIB;
        to_read[layer] += n < plan->preloaded ? 0 : bits * ticks_a_bit;
    }
    for (uint32_t reading = 0, computing = 0; computing < plan->depth; seen.end_ns += TICK_NS) {
        while (reading < plan->depth && !to_read[reading])
            reading++;
        uint64_t in_flight_bytes = 0, in_flight = 0;
        for (uint32_t layer = computing; layer <= reading && layer < plan->depth; layer++)
            if (bytes[layer] && (plan->serial || ++in_flight <= 2))
                in_flight_bytes += bytes[layer];
        seen.most_in_flight_bytes = MAX(seen.most_in_flight_bytes, in_flight_bytes);
        if (reading < plan->depth && in_flight <= 2)
            to_read[reading]--;
        if (plan->serial ? reading < plan->depth : reading <= computing)
            seen.stalled_ns += TICK_NS;
        else
            computing += --to_compute[computing] == 0;
    }
    return seen;
}

static struct sti_plan uniform_plan(uint32_t n, uint32_t bits)
{
    struct sti_plan plan = {.depth = n % header.layers + 1,
                            .width = header.widths[n / header.layers]};
    memset(plan.bits, bits, sizeof plan.bits);
    assert(planner_complete(&planner, &plan) == STI_OK);
    return plan;
}

static void no_accepted_plan_stalls_past_its_deadline_or_its_memory(void)
{
    int accepted = 0, refused = 0;
    for (int round = 0; round < 1500; round++) {
        set_up_at_random();
        struct sti_plan plan;
        assert(planner_choose(&planner, &plan) == STI_OK || goal.working_bytes);
        struct playback seen = play(&plan);
        assert(seen.end_ns == plan.predicted_ns && seen.held_bytes == plan.buffer_bytes);
        assert(seen.most_in_flight_bytes <= plan.working_bytes);
        assert(plan.meets_deadline == (seen.end_ns <= goal.deadline_ns));
        assert(goal.method != STI_ELASTIC || seen.held_bytes <= goal.buffer_bytes);
        accepted += plan.meets_deadline;
        refused += !plan.meets_deadline;
        for (uint32_t n = 0; !plan.meets_deadline && n < 2 * header.layers; n++) {
            struct sti_plan other = uniform_plan(n, goal.method == STI_ELASTIC ? 2 : goal.bits);
            assert(play(&other).end_ns >= seen.end_ns);
        }
    }
    assert(accepted > 500 && refused > 50);
}

/* The paper's case: the deadline leaves no time beside the compute. */
static void with_no_time_to_spare_a_plan_is_accepted_only_if_it_never_waits(void)
{
    int accepted = 0;
    for (int round = 0; round < 3000; round++) {
        set_up_at_random();
        goal.method = STI_ELASTIC;
        struct sti_plan plan = uniform_plan(rand() % (2 * header.layers), 2);
        for (uint32_t n = 0; n < plan.depth * plan.width; n++)
            plan.bits[n / plan.width][n % plan.width] = between(2, 6);
        planner_complete(&planner, &plan);
        struct playback seen = play(&plan);
        goal.deadline_ns = seen.end_ns - seen.stalled_ns;
        planner_complete(&planner, &plan);
        assert(plan.meets_deadline == (seen.stalled_ns == 0));
        accepted += plan.meets_deadline && plan.streamed_bytes;
    }
    assert(accepted > 100);
}

static void a_limit_on_working_memory_is_kept_or_refused(void)
{
    for (int round = 0; round < 300; round++) {
        set_up_at_random();
        goal.method = STI_ELASTIC;
        goal.working_bytes = between(1, 40) * MIB;
        struct sti_plan plan;
        if (planner_choose(&planner, &plan) != STI_OK)
            assert(strstr(sti_error(), "working memory"));
        else if (plan.meets_deadline)
            assert(play(&plan).most_in_flight_bytes <= goal.working_bytes);
    }
}

int main(void)
{
    srand(1);
    figure_4_6_accepts_a_and_b_and_rejects_c();
    in_figure_4_6_the_whole_budget_is_spent_and_the_important_shard_gets_most();
    on_a_shared_core_reading_delays_computing();
    no_accepted_plan_stalls_past_its_deadline_or_its_memory();
    with_no_time_to_spare_a_plan_is_accepted_only_if_it_never_waits();
    a_limit_on_working_memory_is_kept_or_refused();
}
