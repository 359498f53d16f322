// SPDX-License-Identifier: Apache-2.0
#include "layout.h"

#include <string.h>

_Static_assert(CARD_DATA_START + LAYOUT_BLOCKS <= ENIGMA_CARD_BLOCKS, "It must fit the card");

#define WORD_OF(place) (((place)-CARD_DATA_START) / 64)
#define BIT_OF(place) (1ull << ((place)-CARD_DATA_START) % 64)

uint32_t layout_take(struct layout *layout)
{
    uint32_t place;

    do {
        place = CARD_DATA_START + layout->next_free;
        layout->next_free = (layout->next_free + 1) % LAYOUT_BLOCKS;
    } while ((layout->is_live[WORD_OF(place)] | layout->is_committed[WORD_OF(place)]) &
             BIT_OF(place));
    layout_claim(layout, place);
    return place;
}

void layout_claim(struct layout *layout, uint32_t place)
{
    layout->is_live[WORD_OF(place)] |= BIT_OF(place);
    layout->live++;
    layout->taken++;
    layout->has_changed = true;
}

void layout_release(struct layout *layout, uint32_t place)
{
    layout->is_live[WORD_OF(place)] &= ~BIT_OF(place);
    layout->live--;
    layout->has_changed = true;
    layout->taken -= layout_may_overwrite(layout, place);
}

bool layout_may_overwrite(const struct layout *layout, uint32_t place)
{
    return !(layout->is_committed[WORD_OF(place)] & BIT_OF(place));
}

void layout_note_commit(struct layout *layout)
{
    if (layout->has_changed)
        memcpy(layout->is_committed, layout->is_live, sizeof(layout->is_live));
    layout->has_changed = false;
    layout->taken = layout->live;
}
