// SPDX-License-Identifier: Apache-2.0
/*
 * The quantised multiply. Weights are decoded in registers, and never exist in memory.
 *
 * A vector of bytes holds four columns of LANES rows. Beside what float_kernels.h needs, an
 * instruction set's file defines:
 *
 *   TILE_VECTORS, TILE_TOKENS  the sums that its registers have room for
 *   DOT_STEPS                  how many vectors of columns `dot` takes at once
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

INLINE void quantised_tile(const int tokens, const int bits, const struct matrix *matrix,
                           uint32_t row, const struct operand *in, uint32_t token, struct rows out)
{
    const dictionary entries = load_dictionary(matrix->dictionary);
    const size_t panel_bytes = (size_t)PANEL_ROWS * matrix->columns * bits / 8;
    const uint8_t *groups[TILE_VECTORS];
    sums sum[TILE_TOKENS][TILE_VECTORS];
    UNROLL(v, TILE_VECTORS) {
        uint32_t at = row + v * LANES;
        groups[v] =
            (const uint8_t *)matrix->weights + at / PANEL_ROWS * panel_bytes + at % PANEL_ROWS * 4;
        UNROLL(t, tokens)
            sum[t][v] = start_sums(-DICTIONARY_ZERO * in->sums[token + t]);
    }

    const int8_t *levels = in->levels + token * GROUP_COLUMNS;
    for (uint32_t left = matrix->columns / GROUP_COLUMNS; left; left--) {
        UNROLL(part, GROUP_STEPS / DOT_STEPS) {
            const int step = part * DOT_STEPS;
            bytes weights[TILE_VECTORS][DOT_STEPS];
            UNROLL(v, TILE_VECTORS)
                UNROLL(n, DOT_STEPS)
                    weights[v][n] = decode(groups[v], step + n, bits, &entries);
            UNROLL(t, tokens)
                UNROLL(v, TILE_VECTORS)
                    sum[t][v] = dot(sum[t][v], weights[v], levels + t * GROUP_COLUMNS + 4 * step);
        }
        UNROLL(v, TILE_VECTORS) {
            UNROLL(plane, bits)
                __builtin_prefetch(groups[v] + 2 * panel_bytes + plane * PLANE_BYTES, 0, 2);
            groups[v] += bits * PLANE_BYTES;
        }
        levels += in->group_stride;
    }

    UNROLL(v, TILE_VECTORS) {
        floats scales = load(matrix->scales + row + v * LANES);
        UNROLL(t, tokens) {
            float *to = row_of(out, token + t) + row + v * LANES;
            floats product = to_floats(end_sums(sum[t][v])) * scales;
            store(to, fused(product, splat(in->scales[token + t]), load(to)));
        }
    }
}

INLINE void multiply_at(const int bits, const struct matrix *matrix, const struct operand *in,
                        uint32_t tokens, struct rows out)
{
    uint32_t size = tile_size(tokens, TILE_TOKENS);
    for (uint32_t row = 0; row < matrix->rows; row += TILE_VECTORS * LANES)
        for (uint32_t token = 0; token < tokens; token += size)
            SWITCH_TILE(MIN(size, tokens - token), TILE_TOKENS, quantised_tile, bits, matrix, row,
                        in, token, out)
}

#define MULTIPLY_AT(bits)                                                                          \
    KERNEL void multiply_##bits(const struct matrix *matrix, const struct operand *in,             \
                                uint32_t tokens, struct rows out)                                  \
    {                                                                                              \
        multiply_at(bits, matrix, in, tokens, out);                                                \
    }
MULTIPLY_AT(2)
MULTIPLY_AT(3)
MULTIPLY_AT(4)
MULTIPLY_AT(5)
MULTIPLY_AT(6)

static void multiply_quantised(const struct matrix *matrix, const struct operand *in,
                               uint32_t tokens, struct rows out)
{
    static __typeof__(multiply_2) *const by_bits[] = {
        [2] = multiply_2, multiply_3, multiply_4, multiply_5, multiply_6,
    };
    by_bits[matrix->bits](matrix, in, tokens, out);
}
