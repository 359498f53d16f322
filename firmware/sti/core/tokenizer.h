// SPDX-License-Identifier: Apache-2.0
/* BERT's WordPiece. What it knows of Unicode comes with the model, as two tables. */
#ifndef STI_TOKENIZER_H
#define STI_TOKENIZER_H

#include "common.h"

enum character_class {
    LETTER,
    DROPPED,
    SPACE,
    ALONE,    /* a word by itself: punctuation, and Chinese characters */
    SYLLABLE, /* Hangul, to be taken apart */
};

struct class_range {
    uint32_t first, last, character_class;
};

/* Lower case, without accents. */
struct rewrite {
    uint32_t from, to[3]; /* padded with 0 */
};

/* Both tables follow, in order, and then the pieces, each ending in a line feed. */
struct tokenizer_header {
    uint32_t range_count, rewrite_count;
    uint32_t unknown_id, first_id, separator_id;
};

struct tokenizer {
    const struct tokenizer_header *header;
    const struct class_range *ranges;
    const struct rewrite *rewrites;
    const char *pieces;
    uint32_t *starts; /* of each piece, and one past the last */
    uint32_t *slots;  /* a hash table of ids plus one */
    uint32_t slot_mask;
    size_t longest_piece;
};

/* `bytes` must outlive the tokenizer. Free it whether or not this succeeds. */
enum sti_status tokenizer_init(struct tokenizer *tokenizer, const void *bytes, size_t size,
                               uint32_t vocabulary);
void tokenizer_free(struct tokenizer *tokenizer);

/* `max_tokens` is from 3 to STI_MAX_TOKENS. */
enum sti_status tokenizer_encode(const struct tokenizer *tokenizer, const struct sti_text *text,
                                 uint32_t max_tokens, struct sti_tokens *tokens);

#endif
