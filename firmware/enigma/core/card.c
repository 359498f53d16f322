// SPDX-License-Identifier: Apache-2.0
#include "card.h"

#include <string.h>

#include "world.h"

#define RUN_SIZES 3
#define LONGEST_RUN 16
#define SAMPLES 100
// The blocks after the pool are only ever used for timing the card.
#define POOL_END (CARD_DATA_START - LONGEST_RUN)

static const uint32_t run_sizes[RUN_SIZES] = {LONGEST_RUN, 4, 1};

static struct {
    uint8_t users[POOL_END];
    bool is_committed[POOL_END];
    uint32_t next_free; // the search starts here, so that blocks taken together are neighbours
    uint32_t highest;
    uint32_t allowances_us[2][RUN_SIZES];
    struct card_tally tally;
} card;

static bool time_runs(bool write, uint32_t size, uint32_t percentile)
{
    static uint8_t blocks[LONGEST_RUN * ENIGMA_BLOCK_BYTES];
    uint32_t sorted_us[SAMPLES];

    for (uint32_t count = 0; count < SAMPLES; count++) {
        uint64_t start_us = world_now_us();

        if (!world_transfer(write, POOL_END, run_sizes[size], blocks))
            return false;

        uint32_t took_us = world_now_us() - start_us, at = count;

        for (; at && sorted_us[at - 1] > took_us; at--)
            sorted_us[at] = sorted_us[at - 1];
        sorted_us[at] = took_us;
    }
    card.allowances_us[write][size] = sorted_us[percentile * SAMPLES / 100 - 1];
    return true;
}

bool card_start(uint32_t pad_percentile)
{
    memset(&card, 0, sizeof(card));
    card.next_free = card.highest = card.tally.taken = CARD_RESERVED_BLOCKS;
    for (uint32_t size = 0; pad_percentile && size < RUN_SIZES; size++)
        if (!time_runs(true, size, pad_percentile) || !time_runs(false, size, pad_percentile))
            return false;
    return true;
}

const struct card_tally *card_tally(void)
{
    return &card.tally;
}

uint32_t card_take(void)
{
    for (uint32_t tried = 0; tried < POOL_END; tried++) {
        uint32_t place = card.next_free;

        card.next_free = place + 1 < POOL_END ? place + 1 : CARD_RESERVED_BLOCKS;
        if (!card.users[place] && !card.is_committed[place]) {
            card_share(place);
            return place;
        }
    }
    return 0;
}

void card_share(uint32_t place)
{
    if (place && !card.users[place]++)
        card.tally.taken++;
    if (place > card.highest)
        card.highest = place;
}

void card_release(uint32_t place)
{
    if (place && !--card.users[place] && !card.is_committed[place])
        card.tally.taken--;
}

bool card_may_overwrite(uint32_t place)
{
    return place && card.users[place] == 1 && !card.is_committed[place];
}

void card_note_commit(void)
{
    card.tally.taken = CARD_RESERVED_BLOCKS;
    for (uint32_t place = CARD_RESERVED_BLOCKS; place <= card.highest; place++)
        card.tally.taken += card.is_committed[place] = card.users[place];
}

// The first of the sizes that is no more than `count`.
static uint32_t size_for(uint32_t count)
{
    uint32_t size = 0;

    while (run_sizes[size] > count)
        size++;
    return size;
}

static bool transfer_run(bool write, uint32_t place, uint32_t count, uint8_t *blocks, bool pads)
{
    while (count) {
        uint32_t size = size_for(count), step = run_sizes[size];
        uint64_t start_us = world_now_us();

        if (!world_transfer(write, place, step, blocks))
            return false;
        if (pads)
            card_pad(start_us, card.allowances_us[write][size]);
        place += step;
        count -= step;
        blocks += step * ENIGMA_BLOCK_BYTES;
    }
    return true;
}

static uint32_t end_of_run(const uint32_t *places, uint32_t first, uint32_t count)
{
    uint32_t end = first + 1;

    while (places[first] && end < count && places[end] == places[end - 1] + 1)
        end++;
    return end;
}

static bool transfer(bool write, const uint32_t *places, uint32_t count, uint8_t *blocks, bool pads)
{
    for (uint32_t first = 0, end; first < count; first = end) {
        uint8_t *block = blocks + first * ENIGMA_BLOCK_BYTES;

        end = end_of_run(places, first, count);
        if (!places[first])
            memset(block, 0, write ? 0 : ENIGMA_BLOCK_BYTES);
        else if (!transfer_run(write, places[first], end - first, block, pads))
            return false;
    }
    return true;
}

bool card_transfer(bool write, const uint32_t *places, uint32_t count, uint8_t *blocks)
{
    return transfer(write, places, count, blocks, false);
}

bool card_transfer_padded(bool write, const uint32_t *places, uint32_t count, uint8_t *blocks)
{
    return transfer(write, places, count, blocks, true);
}

bool card_transfer_run(bool write, uint32_t place, uint32_t count, uint8_t *blocks)
{
    return transfer_run(write, place, count, blocks, false);
}

uint32_t card_allowance_us(bool write, const uint32_t *places, uint32_t count)
{
    uint32_t sum_us = 0;

    for (uint32_t first = 0; first < count;) {
        uint32_t size = size_for(end_of_run(places, first, count) - first);

        sum_us += card.allowances_us[write][size];
        first += run_sizes[size];
    }
    return sum_us;
}

void card_pad(uint64_t start_us, uint32_t allowance_us)
{
    if (!allowance_us)
        return;

    uint64_t overruns = (world_now_us() - start_us) / allowance_us;

    card.tally.paddings++;
    card.tally.overruns += overruns > 0;
    world_wait_until(start_us + (overruns + 1) * allowance_us);
}
