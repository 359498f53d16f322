// SPDX-License-Identifier: Apache-2.0
/* The reference: one number at a time, on any CPU. */
#include "kernels.h"

#include <math.h>
#include <string.h>

#define KERNEL static
#define INLINE static inline
#define LANES 1
#define FLOAT_TILE_TOKENS 4

typedef float floats;
typedef int32_t ints;

#define load(from) (*(from))
#define store(to, value) (*(to) = (value))
#define splat(value) ((float)(value))
#define fused fmaf
#define larger MAX
#define to_ints(value) ((ints)lrintf(value))
#define to_floats(value) ((float)(value))
#define store_levels(to, value) (*(to) = (int8_t)(value))

INLINE float from_bits(int32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#include "float_kernels.h"

static int weight_at(const struct matrix *matrix, uint32_t row, uint32_t column)
{
    size_t group = row / PANEL_ROWS * (matrix->columns / GROUP_COLUMNS) + column / GROUP_COLUMNS;
    const uint8_t *planes = (const uint8_t *)matrix->weights + group * matrix->bits * 64;
    uint64_t indexes = 0;
    for (uint32_t plane = 0; plane < matrix->bits; plane++)
        indexes |= (uint64_t)planes[plane * 64 + row % PANEL_ROWS * 4 + column % 4] << 8 * plane;
    indexes >>= column % GROUP_COLUMNS / 4 * matrix->bits;
    return matrix->dictionary[indexes % (1u << matrix->bits)] - DICTIONARY_ZERO(matrix->bits);
}

static void multiply_quantised(const struct product *product)
{
    const struct matrix *matrix = product->matrix;
    const struct operand *in = product->in;
    uint32_t tokens = product->tokens;
    for (uint32_t row = product->first_row; row < product->end_row; row++) {
        int32_t sums[STI_MAX_TOKENS];
        memset(sums, 0, tokens * sizeof *sums);
        for (uint32_t column = 0; column < matrix->columns; column++) {
            int weight = weight_at(matrix, row, column);
            const int8_t *levels =
                in->levels + column / GROUP_COLUMNS * in->group_stride + column % GROUP_COLUMNS;
            for (uint32_t token = 0; token < tokens; token++)
                sums[token] += weight * levels[token * GROUP_COLUMNS];
        }
        for (uint32_t token = 0; token < tokens; token++) {
            float *to = row_of(product->out, token) + row;
            *to = fmaf((float)sums[token] * matrix->scales[row], in->scales[token], *to);
        }
    }
    for (uint32_t n = 0; n < matrix->outlier_count; n++) {
        struct outlier outlier = matrix->outliers[n];
        if (outlier.row < product->first_row || outlier.row >= product->end_row)
            continue;
        for (uint32_t token = 0; token < tokens; token++) {
            float *to = row_of(product->out, token) + outlier.row;
            *to = fmaf(outlier.excess, row_of(in->rows, token)[outlier.column], *to);
        }
    }
}

static bool is_supported(void)
{
    return true;
}

const struct kernels scalar_kernels = KERNELS_NAMED("scalar");
