// SPDX-License-Identifier: Apache-2.0
// The audit log: records are kept as rows, and leave as compressed columns.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <streambox/calls.h>

#define AUDIT_MOST_ARGUMENTS (SBT_MOST_OUTPUTS + 4)
#define AUDIT_ROW_WORDS 2048
#define AUDIT_SYMBOLS 33   // an op, a length, or how many bits a difference has
#define AUDIT_REMEMBERED 6 // later arguments are compared with the one before them

// A row is a word of the op and the three lists' lengths, the time, and those lists.
enum audit_list { AUDIT_INPUTS, AUDIT_OUTPUTS, AUDIT_ARGUMENTS, AUDIT_LISTS };
#define AUDIT_COLUMNS (2 + 2 * AUDIT_LISTS)

struct audit_record {
    enum sbt_op op;
    uint32_t lengths[AUDIT_LISTS];
    uint32_t lists[AUDIT_LISTS][AUDIT_MOST_ARGUMENTS];
};

// What the coder and the decoder both know from earlier blocks.
struct audit_history {
    uint32_t weights[AUDIT_COLUMNS][AUDIT_SYMBOLS];
    uint32_t time_ms;
    uint32_t ids[AUDIT_ARGUMENTS];
    uint32_t arguments[SBT_OPS][AUDIT_REMEMBERED];
};

struct audit {
    uint32_t rows[AUDIT_ROW_WORDS];
    size_t words;
    uint32_t records;
    struct audit_history history;
};

static inline void audit_note(struct audit_record *record, enum audit_list list, uint32_t word)
{
    record->lists[list][record->lengths[list]++] = word;
}

bool audit_has_room(const struct audit *audit, size_t records);
void audit_append(struct audit *audit, const struct audit_record *record, uint32_t time_ms);

// Empties the log into `block`, of SBT_MOST_AUDIT_BYTES, and returns the size.
size_t audit_compress(struct audit *audit, uint8_t *block);
