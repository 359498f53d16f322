// SPDX-License-Identifier: Apache-2.0
#include "log.h"

#include <string.h>

#define DRIVER_FOLDER "drivers/gpu/drm/v3d/"

struct header {
    uint64_t time_ns;
    uint32_t first, second;
    uint32_t task;
    uint32_t line;
    uint32_t size;
    uint16_t kind, block;
};

static FILE *log_file;

void log_start(FILE *file)
{
    log_file = file;
}

static void append(struct header header, const void *payload)
{
    fwrite(&header, sizeof(header), 1, log_file);
    fwrite(payload, 1, header.size, log_file);
}

void log_note(enum note note, const struct codry_site *site, uint32_t bank, uint32_t first,
              uint32_t second)
{
    struct header header = {
        .first = first, .second = second, .task = 1, .kind = note, .block = bank + 1};
    char names[sizeof(DRIVER_FOLDER) + sizeof(*site)];

    if (site) {
        header.task = !site->in_interrupt;
        header.line = site->line;
        header.size = sprintf(names, DRIVER_FOLDER "%.15s%c%.39s", site->file, 0, site->function);
    }
    append(header, names);
}

void log_words(enum note note, uint32_t address, const uint32_t *words, size_t count)
{
    append((struct header){.first = address, .size = count * sizeof(*words), .kind = note}, words);
}
