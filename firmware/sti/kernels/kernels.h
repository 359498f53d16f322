// SPDX-License-Identifier: Apache-2.0
/*
 * The arithmetic, once for each instruction set.
 *
 * All sets give the same bits: integer sums are exact, and floats are added in the same order and
 * fused at the same places. Lengths are multiples of DIMENSION_STEP, and counts of tokens are free.
 */
#ifndef STI_KERNELS_H
#define STI_KERNELS_H

#include "../core/shard.h"

/* A row of floats for each token. */
struct rows {
    float *values;
    size_t stride;
};

/* Rows, and the same in 8 bits: a value is about its level times its token's scale. */
struct operand {
    struct rows rows;
    uint32_t columns;
    int8_t *levels; /* [group of 32 columns][token][32] */
    size_t group_stride;
    float *scales;
    int32_t *sums; /* of each token's levels */
};

/* Weight (row, column) is at row / 16 * panel_stride + column * column_stride + row % 16. */
struct float_matrix {
    const float *weights;
    size_t panel_stride, column_stride;
    uint32_t rows, columns;
};

/* Rows from `first_row` to before `end_row` of a shard's matrix, times each token's input. */
struct product {
    const struct matrix *matrix;
    uint32_t first_row, end_row;
    const struct operand *in;
    uint32_t tokens;
    struct rows out; /* column 0 is for the matrix's row 0 */
};

struct kernels {
    const char *name;
    bool (*is_supported)(void);
    /* Both add the product to `out`. */
    void (*multiply_quantised)(const struct product *product);
    void (*multiply_floats)(const struct float_matrix *matrix, struct rows in, uint32_t tokens,
                            struct rows out);
    /* Makes one token's levels, scale and sum from its row. */
    void (*quantise)(const struct operand *operand, uint32_t token);
    void (*normalise)(float *values, uint32_t length, const float *gain, const float *bias,
                      float epsilon);
    void (*gelu)(float *values, uint32_t length);
    void (*softmax)(float *values, uint32_t length, float scale);
    void (*add)(float *values, const float *more, uint32_t length);
};

extern const struct kernels scalar_kernels, avx2_kernels, avx512_kernels, neon_kernels,
    neon_dot_kernels;

/* The nth best that this CPU can run, or NULL. */
const struct kernels *kernels_supported(uint32_t nth);

static inline float *row_of(struct rows rows, uint32_t token)
{
    return rows.values + token * rows.stride;
}

static inline struct rows columns_from(struct rows rows, uint32_t column)
{
    return (struct rows){rows.values + column, rows.stride};
}

/* Adds it to `out`, at any fidelity. */
static inline void kernels_multiply(const struct kernels *kernels, const struct product *product)
{
    const struct matrix *matrix = product->matrix;
    if (matrix->bits != STI_FULL_BITS) {
        kernels->multiply_quantised(product);
        return;
    }
    const float *weights = matrix->weights;
    size_t first = product->first_row, columns = matrix->columns;
    struct float_matrix rows = {weights + first * columns, PANEL_ROWS * columns, PANEL_ROWS,
                                product->end_row - first, columns};
    kernels->multiply_floats(&rows, product->in->rows, product->tokens,
                             columns_from(product->out, first));
}

#endif
