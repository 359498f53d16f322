// SPDX-License-Identifier: Apache-2.0
/* Changes a sound file, puts its checksums right so that the parsers see the change, and runs it.
 */
#include "sample.h"

#include <assert.h>
#include <math.h>
#include <string.h>

struct change {
    uint8_t region, at[2], value;
};

/* Most of a file is weights, so changes are aimed at what has structure. */
static void apply(struct change change)
{
    const struct file_header *header = (const struct file_header *)sample;
    static struct extent regions[6];
    if (!regions[0].size) {
        const struct layer_entry *entry = sample_entry(2, 0);
        struct extent half = entry->shards[0][0][WRITING_HALF];
        memcpy(regions,
               (struct extent[]){
                   {.size = sizeof *header},
                   {.offset = (const uint8_t *)entry - sample, .size = 144},
                   {.offset = header->tokenizer.offset, .size = 192},
                   {.offset = half.offset + half.size - 128, .size = 72},
                   half,
                   entry->norms,
               },
               sizeof regions);
    }
    struct extent region = regions[change.region % COUNT_OF(regions)];
    sample[region.offset + (change.at[0] | change.at[1] << 8) % region.size] = change.value;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint8_t *sound, copy[1 << 20];
    if (!sound) {
        sample_make();
        sound = memcpy(copy, sample, sample_bytes);
    }
    memcpy(sample, sound, sample_bytes);
    for (size_t n = 0; n < size / sizeof(struct change); n++)
        apply(((const struct change *)data)[n]);
    sample_seal();

    struct sti *engine;
    if (sti_open(sample_save(), NULL, &engine) != STI_OK) {
        assert(strstr(sti_error(), "shard file"));
        return 0;
    }
    struct sti_plan plan = {.depth = 1, .width = 2, .bits = {{2, 2}}};
    struct sti_result result;
    if (sti_adopt(engine, &plan) == STI_OK &&
        sti_classify(engine, &(struct sti_text){"Aa", "b", 2, 1}, &result) == STI_OK)
        assert(isfinite(result.logits[result.label]) && sti_label(engine, result.label));
    sti_close(engine);
    return 0;
}
