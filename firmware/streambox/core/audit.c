// SPDX-License-Identifier: Apache-2.0
#include "audit.h"

#include <string.h>

#include "huffman.h"

#define HEAD_WORDS 2
#define MOST_RECORD_WORDS (HEAD_WORDS + SBT_MOST_INPUTS + SBT_MOST_OUTPUTS + AUDIT_MOST_ARGUMENTS)
#define TIME_COLUMN (1 + AUDIT_LISTS)
#define WEIGHT_OF_A_USE 16
#define MOST_WEIGHT (1u << 16)

_Static_assert(SBT_OPS <= AUDIT_SYMBOLS && AUDIT_MOST_ARGUMENTS < AUDIT_SYMBOLS, "Too few symbols");
_Static_assert(2 + AUDIT_ROW_WORDS * 4 * HUFFMAN_MOST_BITS / 8 <= SBT_MOST_AUDIT_BYTES,
               "A word is at most four codes, or one code and 31 bits");

struct writer {
    uint8_t *next;
    uint64_t waiting;
    uint32_t waiting_bits;
    uint32_t *weights; // of the column that is being written
    struct huffman_code codes[AUDIT_SYMBOLS];
};

// 0 is the op, and the lists' lengths follow.
static uint32_t head_byte(const uint32_t *row, uint32_t nth)
{
    return row[0] >> 8 * nth & 0xff;
}

// Past the last list, this is the next row.
static const uint32_t *list_of(const uint32_t *row, uint32_t list)
{
    const uint32_t *words = row + HEAD_WORDS;

    while (list--)
        words += head_byte(row, 1 + list);
    return words;
}

bool audit_has_room(const struct audit *audit, size_t records)
{
    return audit->words + records * MOST_RECORD_WORDS <= AUDIT_ROW_WORDS;
}

void audit_append(struct audit *audit, const struct audit_record *record, uint32_t time_ms)
{
    uint32_t *row = audit->rows + audit->words;

    row[0] = record->op;
    row[1] = time_ms;
    audit->words += HEAD_WORDS;
    for (uint32_t list = 0; list < AUDIT_LISTS; list++) {
        row[0] |= record->lengths[list] << 8 * (1 + list);
        memcpy(audit->rows + audit->words, record->lists[list], 4 * record->lengths[list]);
        audit->words += record->lengths[list];
    }
    audit->records++;
}

static void put_bits(struct writer *writer, uint32_t bits, uint32_t count)
{
    writer->waiting = writer->waiting << count | bits;
    for (writer->waiting_bits += count; writer->waiting_bits >= 8;) {
        writer->waiting_bits -= 8;
        *writer->next++ = (uint8_t)(writer->waiting >> writer->waiting_bits);
    }
}

static void put_symbol(struct writer *writer, uint32_t symbol)
{
    put_bits(writer, writer->codes[symbol].bits, writer->codes[symbol].length);
    writer->weights[symbol] += WEIGHT_OF_A_USE;
}

// The difference with its sign in the lowest bit: first its length, then all but its leading 1.
static void put_difference(struct writer *writer, uint32_t value, uint32_t *previous)
{
    uint32_t difference = value - *previous;
    uint32_t folded = difference << 1 ^ -(difference >> 31);
    uint32_t length = folded ? 32 - __builtin_clz(folded) : 0;

    put_symbol(writer, length);
    if (length > 1)
        put_bits(writer, folded ^ 1u << (length - 1), length - 1);
    *previous = value;
}

// The code comes from earlier blocks, so that no table need be sent, and old uses fade.
static void start_column(struct writer *writer, uint32_t *weights)
{
    for (;;) {
        uint32_t total = 0;

        for (uint32_t symbol = 0; symbol < AUDIT_SYMBOLS; symbol++)
            total += weights[symbol];
        if (total < MOST_WEIGHT)
            break;
        for (uint32_t symbol = 0; symbol < AUDIT_SYMBOLS; symbol++)
            weights[symbol] /= 2;
    }
    writer->weights = weights;
    huffman_codes(weights, writer->codes);
}

static void put_list(struct writer *writer, struct audit_history *history, const uint32_t *row,
                     uint32_t list)
{
    const uint32_t *words = list_of(row, list);
    uint32_t *arguments = history->arguments[head_byte(row, 0)];

    for (uint32_t n = 0; n < head_byte(row, 1 + list); n++) {
        uint32_t *argument = &arguments[n < AUDIT_REMEMBERED ? n : AUDIT_REMEMBERED - 1];

        put_difference(writer, words[n], list == AUDIT_ARGUMENTS ? argument : &history->ids[list]);
    }
}

size_t audit_compress(struct audit *audit, uint8_t *block)
{
    struct audit_history *history = &audit->history;
    struct writer writer = {.next = block};

    if (!audit->records)
        return 0;
    put_bits(&writer, audit->records, 16);
    for (uint32_t column = 0; column < AUDIT_COLUMNS; column++) {
        start_column(&writer, history->weights[column]);
        for (const uint32_t *row = audit->rows; row < audit->rows + audit->words;
             row = list_of(row, AUDIT_LISTS)) {
            if (column < TIME_COLUMN)
                put_symbol(&writer, head_byte(row, column));
            else if (column == TIME_COLUMN)
                put_difference(&writer, row[1], &history->time_ms);
            else
                put_list(&writer, history, row, column - TIME_COLUMN - 1);
        }
    }
    put_bits(&writer, 0, 7);
    audit->words = audit->records = 0;
    return writer.next - block;
}
