// SPDX-License-Identifier: Apache-2.0
// The log that a recording is made from. Its entries are laid out as the GPU recorder's.
#pragma once

#include <codry/driver.h>
#include <stdio.h>

enum note {
    NOTE_READ = 1,
    NOTE_WRITE,
    NOTE_WAIT,
    NOTE_WAITED,
    NOTE_IRQ,
    NOTE_MAP,
    NOTE_DONE = 19,
    NOTE_COMMIT, // an enum outcome. Its accesses follow
    NOTE_UNMAP,
    NOTE_METASTATE,
    NOTE_PLACEHOLDERS,
};

#define NO_BANK UINT32_MAX

// It has no times, since the link's would say nothing about a replay.
void log_start(FILE *file);
// `site` may be NULL.
void log_note(enum note note, const struct codry_site *site, uint32_t bank, uint32_t first,
              uint32_t second);
void log_words(enum note note, uint32_t address, const uint32_t *words, size_t count);
