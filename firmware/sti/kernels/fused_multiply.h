// SPDX-License-Identifier: Apache-2.0
/*
 * The quantised multiply. Weights are decoded in registers, and never exist in memory.
 *
 * A vector of bytes holds four columns of LANES rows. Beside what float_kernels.h needs, an
 * instruction set's file defines:
 *
 *   TILE_VECTORS, TILE_TOKENS  the sums that its registers have room for
 *   DOT_STEPS(bits)            how many vectors of columns `dot` takes at once
 *   bytes, load_bytes          with shift_down and join, which may leave stray high bits
 *   dictionary, load_dictionary, look_up
 *   sums, start_sums, dot, end_sums
 */
#include "float_kernels.h"

#define PLANE_BYTES (4 * PANEL_ROWS)
#define GROUP_STEPS (GROUP_COLUMNS / 4)

INLINE bytes decode(const uint8_t *group, const int step, const int bits, const dictionary *entries)
{
    const int plane = step * bits / 8, shift = step * bits % 8;
    bytes indexes = load_bytes(group + plane * PLANE_BYTES);
    if (shift)
        indexes = shift_down(indexes, shift);
    if (shift + bits > 8)
        indexes = join(indexes, load_bytes(group + (plane + 1) * PLANE_BYTES), 8 - shift);
    return look_up(entries, indexes, bits);
}

/* A vector with `value` in one lane. */
INLINE floats only_in(uint32_t lane, float value)
{
    static const float one_in_the_middle[2 * LANES] = {[LANES] = 1};
    return load(one_in_the_middle + LANES - lane) * splat(value);
}

/* Scales a vector of rows' sums, adds their outliers, and returns the next rows' first outlier. */
INLINE const struct outlier *finish_rows(const int tokens, const struct product *product,
                                         uint32_t row, uint32_t token, sums sum[][TILE_VECTORS],
                                         const int v, const struct outlier *outlier)
{
    const struct matrix *matrix = product->matrix;
    const struct rows in = {row_of(product->in->rows, token), product->in->rows.stride};
    const struct rows out = {row_of(product->out, token) + row, product->out.stride};
    const float *token_scales = product->in->scales + token;
    floats scales = load(matrix->scales + row), values[TILE_TOKENS];
    UNROLL(t, tokens)
        values[t] = fused(to_floats(end_sums(sum[t][v])) * scales, splat(token_scales[t]),
                          load(row_of(out, t)));
    const struct outlier *end = matrix->outliers + matrix->outlier_count;
    for (; outlier < end && outlier->row < row + LANES; outlier++) {
        floats excess = only_in(outlier->row - row, outlier->excess);
        const float *input = in.values + outlier->column;
        UNROLL(t, tokens)
            values[t] = fused(excess, splat(input[t * in.stride]), values[t]);
    }
    UNROLL(t, tokens)
        store(row_of(out, t), values[t]);
    return outlier;
}

INLINE void quantised_tile(const int tokens, const int bits, const struct product *product,
                           uint32_t row, uint32_t token, const struct outlier *outlier)
{
    const struct matrix *matrix = product->matrix;
    const struct operand *in = product->in;
    const dictionary entries = load_dictionary(matrix->dictionary);
    const size_t panel_bytes = (size_t)PANEL_ROWS * matrix->columns * bits / 8;
    const uint8_t *groups[TILE_VECTORS];
    sums sum[TILE_TOKENS][TILE_VECTORS];
    UNROLL(v, TILE_VECTORS) {
        uint32_t at = row + v * LANES;
        groups[v] =
            (const uint8_t *)matrix->weights + at / PANEL_ROWS * panel_bytes + at % PANEL_ROWS * 4;
        UNROLL(t, tokens)
            sum[t][v] = start_sums(-DICTIONARY_ZERO(bits) * in->sums[token + t]);
    }

    const int steps = DOT_STEPS(bits);
    const int8_t *levels = in->levels + token * GROUP_COLUMNS;
    for (uint32_t left = matrix->columns / GROUP_COLUMNS; left; left--) {
        UNROLL(part, GROUP_STEPS / steps) {
            const int step = part * steps;
            bytes weights[TILE_VECTORS][GROUP_STEPS];
            UNROLL(v, TILE_VECTORS)
                UNROLL(n, steps)
                    weights[v][n] = decode(groups[v], step + n, bits, &entries);
            UNROLL(t, tokens)
                UNROLL(v, TILE_VECTORS)
                    sum[t][v] =
                        dot(sum[t][v], weights[v], levels + t * GROUP_COLUMNS + 4 * step, steps);
        }
        UNROLL(v, TILE_VECTORS) {
            UNROLL(plane, bits)
                __builtin_prefetch(groups[v] + 2 * panel_bytes + plane * PLANE_BYTES, 0, 2);
            groups[v] += bits * PLANE_BYTES;
        }
        levels += in->group_stride;
    }

    UNROLL(v, TILE_VECTORS)
        outlier = finish_rows(tokens, product, row + v * LANES, token, sum, v, outlier);
}

INLINE void multiply_at(const int bits, const struct product *product)
{
    const struct outlier *outlier = product->matrix->outliers;
    const struct outlier *end = outlier + product->matrix->outlier_count;
    uint32_t tokens = product->tokens, size = tile_size(tokens, TILE_TOKENS);
    for (uint32_t row = product->first_row; row < product->end_row; row += TILE_VECTORS * LANES) {
        while (outlier < end && outlier->row < row)
            outlier++;
        for (uint32_t token = 0; token < tokens; token += size)
            SWITCH_TILE(MIN(size, tokens - token), TILE_TOKENS, quantised_tile, bits, product, row,
                        token, outlier)
    }
}

#define MULTIPLY_AT(bits)                                                                          \
    KERNEL void multiply_##bits(const struct product *product)                                     \
    {                                                                                              \
        multiply_at(bits, product);                                                                \
    }
MULTIPLY_AT(2)
MULTIPLY_AT(3)
MULTIPLY_AT(4)
MULTIPLY_AT(5)
MULTIPLY_AT(6)

static void multiply_quantised(const struct product *product)
{
    static void (*const by_bits[])(const struct product *) = {
        [2] = multiply_2, multiply_3, multiply_4, multiply_5, multiply_6,
    };
    by_bits[product->matrix->bits](product);
}
