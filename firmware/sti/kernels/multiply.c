// SPDX-License-Identifier: Apache-2.0
#include "kernels.h"

#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#endif

static void add_outliers(const struct matrix *matrix, uint32_t first_row, uint32_t rows,
                         struct rows in, uint32_t tokens, struct rows out)
{
    const struct outlier *first = matrix->outliers, *last = first + matrix->outlier_count, *end;
    while (first < last && first->row < first_row)
        first++;
    for (end = first; end < last && end->row < first_row + rows;)
        end++;
    for (uint32_t token = 0; token < tokens; token++) {
        const float *restrict from = row_of(in, token);
        float *restrict to = row_of(out, token);
        for (const struct outlier *each = first; each < end; each++)
            to[each->row] += each->excess * from[each->column];
    }
}

void kernels_multiply(const struct kernels *kernels, const struct matrix *matrix,
                      uint32_t first_row, uint32_t rows, const struct operand *in, uint32_t tokens,
                      struct rows out)
{
    struct matrix part = *matrix;
    part.rows = rows;
    part.weights = (const uint8_t *)part.weights + (size_t)first_row * part.columns * part.bits / 8;
    if (part.bits == STI_FULL_BITS) {
        struct float_matrix floats = {part.weights, (size_t)PANEL_ROWS * part.columns, PANEL_ROWS,
                                      rows, part.columns};
        kernels->multiply_floats(&floats, in->rows, tokens, columns_from(out, first_row));
        return;
    }
    part.scales += first_row;
    kernels->multiply_quantised(&part, in, tokens, columns_from(out, first_row));
    add_outliers(matrix, first_row, rows, in->rows, tokens, out);
}
