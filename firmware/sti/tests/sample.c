// SPDX-License-Identifier: Apache-2.0
#include "sample.h"

#include "kernels/kernels.h"
#include "random.h"
#include "tokenizer.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HEAD 32
#define HIDDEN (HEAD * SAMPLE_HEADS)
#define NEURONS 32
#define POSITIONS 12
#define PIECES "[UNK]\n[CLS]\n[SEP]\na\nb\n##a\n"
#define VOCABULARY 6

_Alignas(FORMAT_ALIGNMENT) uint8_t sample[1 << 20];
size_t sample_bytes;

static struct file_header *const header = (struct file_header *)sample;
static struct extent *extents[256];
static size_t extent_count;

const struct kernels *kernels_supported(uint32_t nth)
{
    return nth ? NULL : &scalar_kernels;
}

struct layer_entry *sample_entry(uint32_t width, uint32_t layer)
{
    return (struct layer_entry *)(header + 1) + (width - 1) * SAMPLE_LAYERS + layer;
}

static void *add(size_t size)
{
    void *start = sample + sample_bytes;
    sample_bytes += ROUND_UP(size, FORMAT_ALIGNMENT);
    assert(sample_bytes <= sizeof sample);
    return start;
}

static void add_floats(size_t count, float most)
{
    fill_floats(add(count * sizeof(float)), count, most);
}

static void note(struct extent *extent, size_t offset, size_t size)
{
    *extent = (struct extent){.offset = offset, .size = size};
    extents[extent_count++] = extent;
}

static void add_float_extent(struct extent *extent, size_t count)
{
    note(extent, sample_bytes, count * sizeof(float));
    add_floats(count, 1);
}

static void add_matrix(uint32_t rows, uint32_t columns, uint32_t bits, bool has_bias)
{
    if (has_bias)
        add_floats(rows, 0.1f);
    add_floats(rows * columns * bits / 32, 0.2f); /* any bytes will do as indexes */
    if (bits == STI_FULL_BITS)
        return;
    uint8_t *dictionary = add(DICTIONARY_BYTES);
    for (uint32_t n = 0; n < DICTIONARY_BYTES; n++)
        dictionary[n] = n % (1 << bits) * (2 * DICTIONARY_ZERO(bits) >> bits);
    add_floats(rows, 0.003f);
    *(uint32_t *)add(sizeof(uint32_t)) = 1;
    *(struct outlier *)add(sizeof(struct outlier)) = (struct outlier){rows - 1, columns - 1, 0.5f};
}

static void add_half(struct extent *extent, enum half half, uint32_t bits)
{
    size_t start = sample_bytes;
    bool reads = half == READING_HALF;
    add_matrix(reads ? 3 * HEAD : HIDDEN, reads ? HIDDEN : HEAD, bits, reads);
    add_matrix(reads ? NEURONS : HIDDEN, reads ? HIDDEN : NEURONS, bits, reads);
    note(extent, start, sample_bytes - start);
}

static void add_layer(uint32_t width, uint32_t layer)
{
    struct layer_entry *entry = sample_entry(width, layer);
    add_float_extent(&entry->norms, 2 * NORM_VECTORS * HIDDEN);
    add_float_extent(&entry->head, 1 + header->labels * (1 + HIDDEN));
    ((struct head *)(sample + entry->head.offset))->pooling = layer % 2;
    for (uint32_t fidelity = 0; fidelity < header->fidelity_count; fidelity++) {
        uint32_t bits = header->bits[fidelity];
        entry->quality[fidelity].divergence = 1.0f / (bits * width * (layer + 1));
        for (uint32_t shard = 0; shard < width; shard++) {
            struct extent *halves = entry->shards[fidelity][shard];
            struct extent shared = sample_entry(1, layer)->shards[fidelity][shard][READING_HALF];
            if (shared.size)
                note(&halves[READING_HALF], shared.offset, shared.size);
            else
                add_half(&halves[READING_HALF], READING_HALF, bits);
            add_half(&halves[WRITING_HALF], WRITING_HALF, bits);
        }
    }
}

static uint64_t add_table(uint32_t rows)
{
    size_t start = sample_bytes;
    float(*table)[HIDDEN + 1] = add(rows * sizeof *table);
    for (uint32_t row = 0; row < rows; row++) {
        fill_floats(table[row], HIDDEN, 1);
        memcpy(&table[row][HIDDEN], &(uint32_t){checksum(table[row], 4 * HIDDEN)}, 4);
    }
    return start;
}

static void add_bytes(struct extent *extent, const void *bytes, size_t size)
{
    note(extent, sample_bytes, size);
    memcpy(add(size), bytes, size);
}

void sample_make(void)
{
    static const struct {
        struct tokenizer_header header;
        struct class_range space;
        struct rewrite capital;
        char pieces[sizeof PIECES];
    } tokenizer = {{1, 1, 0, 1, 2}, {' ', ' ', SPACE}, {'A', {'a'}}, PIECES};
    srand(1);
    memset(sample, 0, sizeof sample);
    sample_bytes = extent_count = 0;
    *header = (struct file_header){
        .magic = FORMAT_MAGIC,
        .version = FORMAT_VERSION,
        .layers = SAMPLE_LAYERS,
        .heads = SAMPLE_HEADS,
        .hidden = HIDDEN,
        .neurons = NEURONS,
        .labels = 2,
        .vocabulary = VOCABULARY,
        .max_tokens = POSITIONS,
        .segments = 2,
        .norm_epsilon = 1e-12f,
        .width_count = 2,
        .widths = {1, 2},
        .fidelity_count = 3,
        .bits = {2, 5, 32},
        .index_bytes = sizeof *header + 2 * SAMPLE_LAYERS * sizeof(struct layer_entry) +
                       SAMPLE_LAYERS * SAMPLE_HEADS * sizeof(float),
    };
    add(header->index_bytes);
    add_bytes(&header->tokenizer, &tokenizer, sizeof tokenizer);
    add_bytes(&header->label_names, "no\0yes", sizeof "no\0yes");
    add_float_extent(&header->embedding_norm, 4 * HIDDEN);
    add_float_extent(&header->classifier, (HIDDEN + 2) * (1 + HIDDEN));
    header->words_offset = add_table(VOCABULARY);
    header->positions_offset = add_table(POSITIONS);
    for (uint32_t n = 0; n < 2 * SAMPLE_LAYERS; n++)
        add_layer(n / SAMPLE_LAYERS + 1, n % SAMPLE_LAYERS);
    header->file_bytes = sample_bytes;
    sample_seal();
}

void sample_seal(void)
{
    for (struct extent **each = extents; each < extents + extent_count; each++)
        if ((*each)->offset <= sample_bytes && (*each)->size <= sample_bytes - (*each)->offset)
            (*each)->checksum = checksum(sample + (*each)->offset, (*each)->size);
    size_t start = offsetof(struct file_header, index_bytes);
    if (header->index_bytes >= start && header->index_bytes <= sample_bytes)
        header->checksum = checksum(sample + start, header->index_bytes - start);
}

const char *sample_save(void)
{
    static char path[40];
    static int file;
    if (!*path)
        sprintf(path, "/proc/self/fd/%d", file = memfd_create("sample", 0));
    assert(pwrite(file, sample, sample_bytes, 0) == (ssize_t)sample_bytes);
    assert(ftruncate(file, sample_bytes) == 0);
    return path;
}
