// SPDX-License-Identifier: Apache-2.0
#include "checkpoint.h"

#include <string.h>

_Static_assert(LEGAL_REGISTERS <= 64, "`written` has a bit for each");

static uint8_t *copy_of(const struct replayer *replayer, const struct mapping *mapping)
{
    return replayer->checkpoint->pool + ((size_t)mapping->pool_page << V3D_PAGE_SHIFT);
}

bool checkpoint_is_due(const struct replayer *replayer)
{
    const struct position *at = &replayer->at;
    uint32_t jobs_then = replayer->has_checkpoint ? replayer->checkpoint->at.jobs : 0;

    return replayer->checkpoint_jobs && at->jobs - jobs_then >= replayer->checkpoint_jobs &&
           !at->running[PORT_HUB] && !at->running[PORT_CORE];
}

void checkpoint_take(struct replayer *replayer)
{
    const struct space *space = &replayer->at.space;

    for (const struct mapping *each = space->mappings; each < space->mappings + space->count;
         each++)
        memcpy(copy_of(replayer, each), nano_memory_of(&replayer->nano, each),
               nano_own_bytes(each));
    replayer->checkpoint->at = replayer->at;
    replayer->has_checkpoint = true;
}

void checkpoint_restore(struct replayer *replayer)
{
    struct position *at = &replayer->at;

    *at = replayer->checkpoint->at;
    for (uint32_t i = 0; i < at->space.count; i++) {
        const struct mapping *each = &at->space.mappings[i];

        memcpy(nano_memory_of(&replayer->nano, each), copy_of(replayer, each),
               nano_own_bytes(each));
        nano_map(&replayer->nano, each);
    }
    for (size_t i = 0; i < LEGAL_REGISTERS; i++)
        if (at->written >> i & 1)
            port_write(legal_registers[i].bank, legal_registers[i].offset, at->settings[i]);
}
