// SPDX-License-Identifier: Apache-2.0
#include "shard.h"

struct cursor {
    const uint8_t *next;
    size_t left;
    bool overrun;
};

static const void *take(struct cursor *cursor, uint64_t size)
{
    const uint8_t *taken = cursor->next;
    size = ROUND_UP(size, FORMAT_ALIGNMENT);
    cursor->overrun |= size > cursor->left;
    if (!cursor->overrun) {
        cursor->next += size;
        cursor->left -= size;
    }
    return taken;
}

static bool is_sound(const struct matrix *matrix)
{
    for (uint32_t n = 0; n < DICTIONARY_BYTES; n++)
        if (matrix->dictionary[n] >= 2 * DICTIONARY_ZERO(matrix->bits) ||
            matrix->dictionary[n] != matrix->dictionary[n % (1u << matrix->bits)])
            return false;
    for (uint32_t n = 0, row = 0; n < matrix->outlier_count; row = matrix->outliers[n++].row) {
        const struct outlier *outlier = &matrix->outliers[n];
        if (outlier->row < row || outlier->row >= matrix->rows ||
            outlier->column >= matrix->columns)
            return false;
    }
    return true;
}

static bool take_matrix(struct cursor *cursor, bool has_bias, struct matrix *matrix)
{
    if (has_bias)
        matrix->bias = take(cursor, matrix->rows * sizeof(float));
    matrix->weights = take(cursor, (uint64_t)matrix->rows * matrix->columns * matrix->bits / 8);
    if (matrix->bits == STI_FULL_BITS)
        return !cursor->overrun;
    matrix->dictionary = take(cursor, DICTIONARY_BYTES);
    matrix->scales = take(cursor, matrix->rows * sizeof(float));
    const uint32_t *count = take(cursor, sizeof *count);
    if (cursor->overrun)
        return false;
    matrix->outlier_count = *count;
    matrix->outliers = take(cursor, (uint64_t)*count * sizeof(struct outlier));
    return !cursor->overrun && is_sound(matrix);
}

bool shard_parse_half(const struct file_header *header, enum half half, uint32_t bits,
                      const uint8_t *bytes, size_t size, struct matrix matrices[SUBLAYERS])
{
    struct cursor cursor = {.next = bytes, .left = size};
    uint32_t head = header->hidden / header->heads;
    bool reads = half == READING_HALF;
    uint32_t inner[SUBLAYERS] = {reads ? 3 * head : head, header->neurons};
    for (int sublayer = 0; sublayer < SUBLAYERS; sublayer++) {
        matrices[sublayer] = (struct matrix){
            .rows = reads ? inner[sublayer] : header->hidden,
            .columns = reads ? header->hidden : inner[sublayer],
            .bits = bits,
        };
        if (!take_matrix(&cursor, reads, &matrices[sublayer]))
            return false;
    }
    return cursor.left == 0;
}
