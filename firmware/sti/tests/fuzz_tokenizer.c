// SPDX-License-Identifier: Apache-2.0
#include "tokenizer.h"

#include <assert.h>
#include <string.h>

#define PIECES "[UNK]\n[CLS]\n[SEP]\na\n##a\n##\n#\n\xe1\x84\x80\n##\xe1\x85\xa1\n"
#define VOCABULARY 9

static const struct {
    struct tokenizer_header header;
    struct class_range ranges[4];
    struct rewrite rewrites[2];
    char pieces[sizeof PIECES];
} tables = {
    {4, 2, 0, 1, 2},
    {{0, 8, DROPPED}, {9, ' ', SPACE}, {'!', '/', ALONE}, {0xac00, 0xd7a3, SYLLABLE}},
    {{'A', {'a'}}, {'B', {0x10ffff, 0x10ffff, 0x10ffff}}},
    PIECES,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct tokenizer tokenizer;
    if (!tokenizer.header)
        assert(tokenizer_init(&tokenizer, &tables, sizeof tables, VOCABULARY) == STI_OK);
    if (size == 0)
        return 0;
    uint32_t most = 3 + 2 * data[0] % (STI_MAX_TOKENS - 2);
    const char *first = (const char *)data + 1, *end = first + size - 1;
    const char *tab = memchr(first, '\t', end - first);
    struct sti_text text = {first, tab, (tab ? tab : end) - first, tab ? end - tab : 0};
    struct sti_tokens tokens;
    if (tokenizer_encode(&tokenizer, &text, most, &tokens) != STI_OK) {
        assert(strstr(sti_error(), "not UTF-8"));
        return 0;
    }
    assert(tokens.truncated ? tokens.count == most : tokens.count <= most);
    assert(tokens.ids[0] == 1 && tokens.ids[tokens.second_at - 1] == 2);
    assert(tokens.ids[tokens.count - 1] == 2 && (tokens.second_at < tokens.count) == !!tab);
    for (uint32_t n = 0; n < tokens.count; n++)
        assert(tokens.ids[n] < VOCABULARY);
    return 0;
}
