// SPDX-License-Identifier: Apache-2.0
#include "tokenizer.h"

#include "utf8.h"

#include <stdlib.h>
#include <string.h>

#define MAX_WORD_CHARACTERS 100
/* Past the limit, a count only tells which of a pair is longer, and so gets an odd last token. */
#define COUNTED_TOKENS (4 * STI_MAX_TOKENS)
#define CONTINUATION "##"
#define CONTINUATION_BYTES 2

/* The Unicode standard's arithmetic for Hangul. */
enum {
    FIRST_SYLLABLE = 0xac00,
    FIRST_LEAD = 0x1100,
    FIRST_VOWEL = 0x1161,
    BEFORE_TAILS = 0x11a7,
    VOWELS = 21,
    TAILS = 28,
};

/* The slot that has this piece, or else an empty one for it. */
static uint32_t *slot_of(const struct tokenizer *tokenizer, const char *piece, size_t size)
{
    uint32_t hash = 2166136261u; /* FNV-1a */
    for (size_t n = 0; n < size; n++)
        hash = (hash ^ (uint8_t)piece[n]) * 16777619u;
    for (;; hash++) {
        uint32_t *slot = &tokenizer->slots[hash & tokenizer->slot_mask];
        if (!*slot)
            return slot;
        uint32_t start = tokenizer->starts[*slot - 1], end = tokenizer->starts[*slot] - 1;
        if (end - start == size && !memcmp(tokenizer->pieces + start, piece, size))
            return slot;
    }
}

static bool index_pieces(struct tokenizer *tokenizer, size_t size, uint32_t vocabulary)
{
    for (uint32_t id = 0; id < vocabulary; id++) {
        const char *piece = tokenizer->pieces + tokenizer->starts[id];
        const char *end = memchr(piece, '\n', size - tokenizer->starts[id]);
        if (!end)
            return false;
        tokenizer->starts[id + 1] = end + 1 - tokenizer->pieces;
        *slot_of(tokenizer, piece, end - piece) = id + 1;
        tokenizer->longest_piece = MAX(tokenizer->longest_piece, (size_t)(end - piece));
    }
    return true;
}

enum sti_status tokenizer_init(struct tokenizer *tokenizer, const void *bytes, size_t size,
                               uint32_t vocabulary)
{
    const struct tokenizer_header *header = bytes;
    *tokenizer = (struct tokenizer){.header = header};
    if (size < sizeof *header)
        return fail_as_damaged("its vocabulary");
    uint64_t tables = sizeof *header + (uint64_t)header->range_count * sizeof(struct class_range) +
                      (uint64_t)header->rewrite_count * sizeof(struct rewrite);
    if (tables > size ||
        MAX(header->unknown_id, MAX(header->first_id, header->separator_id)) >= vocabulary)
        return fail_as_damaged("its vocabulary");
    tokenizer->ranges = (const struct class_range *)(header + 1);
    tokenizer->rewrites = (const struct rewrite *)(tokenizer->ranges + header->range_count);
    tokenizer->pieces = (const char *)bytes + tables;

    while (tokenizer->slot_mask < 2 * vocabulary)
        tokenizer->slot_mask = 2 * tokenizer->slot_mask + 1;
    tokenizer->slots = calloc(tokenizer->slot_mask + 1, sizeof *tokenizer->slots);
    tokenizer->starts = calloc(vocabulary + 1, sizeof *tokenizer->starts);
    if (!tokenizer->slots || !tokenizer->starts)
        return fail_for_memory();
    if (!index_pieces(tokenizer, size - tables, vocabulary))
        return fail_as_damaged("its vocabulary");
    return STI_OK;
}

void tokenizer_free(struct tokenizer *tokenizer)
{
    free(tokenizer->slots);
    free(tokenizer->starts);
}

struct sentence {
    const struct tokenizer *tokenizer;
    uint32_t ids[STI_MAX_TOKENS];
    uint32_t count; /* it goes on counting when `ids` is full */
    char word[CONTINUATION_BYTES + MAX_WORD_CHARACTERS * UTF8_MAX_BYTES];
    size_t word_bytes, word_characters;
};

static void add_id(struct sentence *sentence, uint32_t id)
{
    if (sentence->count < STI_MAX_TOKENS)
        sentence->ids[sentence->count] = id;
    sentence->count++;
}

/* Longest piece first. A piece's mark is written over what has been used of the word. */
static bool add_pieces(struct sentence *sentence)
{
    char *next = sentence->word + CONTINUATION_BYTES, *end = next + sentence->word_bytes;
    for (char *marked = next; next < end; marked = next - CONTINUATION_BYTES) {
        memcpy(next - CONTINUATION_BYTES, CONTINUATION, CONTINUATION_BYTES);
        char *stop = marked + MIN((size_t)(end - marked), sentence->tokenizer->longest_piece);
        uint32_t slot = 0;
        while (stop > next && !(slot = *slot_of(sentence->tokenizer, marked, stop - marked)))
            stop--;
        if (!slot)
            return false;
        add_id(sentence, slot - 1);
        next = stop;
    }
    return true;
}

static void end_word(struct sentence *sentence)
{
    uint32_t before = sentence->count;
    if (sentence->word_characters > MAX_WORD_CHARACTERS || !add_pieces(sentence)) {
        sentence->count = before;
        add_id(sentence, sentence->tokenizer->header->unknown_id);
    }
    sentence->word_bytes = sentence->word_characters = 0;
}

static void add_letter(struct sentence *sentence, uint32_t character)
{
    if (++sentence->word_characters <= MAX_WORD_CHARACTERS)
        sentence->word_bytes +=
            utf8_encode(character, sentence->word + CONTINUATION_BYTES + sentence->word_bytes);
}

static int compare_range(const void *key, const void *element)
{
    const struct class_range *range = element;
    uint32_t character = *(const uint32_t *)key;
    return character < range->first ? -1 : character > range->last;
}

static int compare_rewrite(const void *key, const void *element)
{
    uint32_t character = *(const uint32_t *)key, from = ((const struct rewrite *)element)->from;
    return character < from ? -1 : character > from;
}

static void add_normal(struct sentence *sentence, uint32_t character)
{
    const struct tokenizer *tokenizer = sentence->tokenizer;
    const struct class_range *range =
        bsearch(&character, tokenizer->ranges, tokenizer->header->range_count, sizeof *range,
                compare_range);
    uint32_t syllable = character - FIRST_SYLLABLE;
    switch (range ? range->character_class : LETTER) {
    case DROPPED:
        break;
    case SPACE:
        end_word(sentence);
        break;
    case ALONE:
        end_word(sentence);
        add_letter(sentence, character);
        end_word(sentence);
        break;
    case SYLLABLE:
        add_letter(sentence, FIRST_LEAD + syllable / TAILS / VOWELS);
        add_letter(sentence, FIRST_VOWEL + syllable / TAILS % VOWELS);
        if (syllable % TAILS)
            add_letter(sentence, BEFORE_TAILS + syllable % TAILS);
        break;
    default:
        add_letter(sentence, character);
    }
}

static void add_character(struct sentence *sentence, uint32_t character)
{
    const struct tokenizer *tokenizer = sentence->tokenizer;
    const struct rewrite *rewrite =
        bsearch(&character, tokenizer->rewrites, tokenizer->header->rewrite_count, sizeof *rewrite,
                compare_rewrite);
    if (!rewrite)
        add_normal(sentence, character);
    for (size_t n = 0; rewrite && n < COUNT_OF(rewrite->to) && rewrite->to[n]; n++)
        add_normal(sentence, rewrite->to[n]);
}

static enum sti_status read_sentence(struct sentence *sentence, const char *text, size_t size)
{
    if (size > STI_MAX_TEXT_BYTES)
        return fail(STI_BAD_INPUT, "The text has more than %u bytes. Shorten it.",
                    STI_MAX_TEXT_BYTES);
    for (size_t at = 0, length; at < size; at += length) {
        uint32_t character;
        if (!(length = utf8_decode(text + at, size - at, &character)))
            return fail(STI_BAD_INPUT, "The text is not UTF-8, at byte %zu. Save it as UTF-8.",
                        at + 1);
        if (sentence->count < COUNTED_TOKENS)
            add_character(sentence, character);
    }
    end_word(sentence);
    return STI_OK;
}

/* The shorter keeps up to half of the room. Of two equals, the first counts as shorter. */
static void share_room(uint32_t *first, uint32_t *second, uint32_t room)
{
    uint32_t *shorter = *first > *second ? second : first;
    uint32_t *longer = shorter == first ? second : first;
    *shorter = MIN(*shorter, room / 2);
    *longer = room - *shorter;
}

static void append(struct sti_tokens *tokens, const struct sentence *sentence)
{
    memcpy(tokens->ids + tokens->count, sentence->ids, sentence->count * sizeof *sentence->ids);
    tokens->count += sentence->count;
    tokens->ids[tokens->count++] = sentence->tokenizer->header->separator_id;
}

enum sti_status tokenizer_encode(const struct tokenizer *tokenizer, const struct sti_text *text,
                                 uint32_t max_tokens, struct sti_tokens *tokens)
{
    struct sentence first = {.tokenizer = tokenizer}, second = first;
    TRY(read_sentence(&first, text->first, text->first_bytes));
    if (text->second)
        TRY(read_sentence(&second, text->second, text->second_bytes));
    uint32_t room = max_tokens - (text->second ? 3 : 2);
    tokens->truncated = first.count + second.count > room;
    if (tokens->truncated)
        share_room(&first.count, &second.count, room);

    tokens->ids[0] = tokenizer->header->first_id;
    tokens->count = 1;
    append(tokens, &first);
    tokens->second_at = tokens->count;
    if (text->second)
        append(tokens, &second);
    return STI_OK;
}
