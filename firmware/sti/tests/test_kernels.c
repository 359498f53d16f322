// SPDX-License-Identifier: Apache-2.0
/* The scalar kernels against plain arithmetic in doubles, and the others against those. */
#include "kernels/kernels.h"

#include "random.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#define ROWS 96
#define COLUMNS 128
#define TOKENS 40

static float inputs[TOKENS][COLUMNS], scales[TOKENS];
static int8_t levels[COLUMNS / 32][TOKENS][32];
static int32_t sums[TOKENS];
static const struct operand operand = {{*inputs, COLUMNS}, COLUMNS, **levels,
                                       sizeof *levels,     scales,  sums};

static double weights[ROWS][COLUMNS];
static float packed[ROWS * COLUMNS], row_scales[ROWS], excess[ROWS][COLUMNS];
static uint8_t dictionary[DICTIONARY_BYTES];
static struct outlier outliers[ROWS];

static void pack_index(uint32_t row, uint32_t column, uint32_t bits, uint32_t index)
{
    uint8_t *group = (uint8_t *)packed + (row / 16 * (COLUMNS / 32) + column / 32) * bits * 64;
    for (uint32_t bit = 0, at = column % 32 / 4 * bits; bit < bits; bit++, at++)
        group[at / 8 * 64 + row % 16 * 4 + column % 4] |= (index >> bit & 1) << at % 8;
}

/* At the extreme, every product is as large as it can be. */
static struct matrix make_matrix(uint32_t bits, bool extreme)
{
    struct matrix matrix = {ROWS, COLUMNS, bits, packed, dictionary, row_scales, outliers, 0, NULL};
    memset(excess, 0, sizeof excess);
    if (bits == STI_FULL_BITS) {
        fill_floats(packed, ROWS * COLUMNS, 1);
        for (uint32_t row = 0; row < ROWS; row++)
            for (uint32_t column = 0; column < COLUMNS; column++)
                weights[row][column] = packed[(row / 16 * COLUMNS + column) * 16 + row % 16];
        return matrix;
    }
    memset(packed, 0, sizeof packed);
    fill_floats(row_scales, ROWS, 0.02f);
    int zero = DICTIONARY_ZERO(bits), most = 2 * zero - 1;
    for (uint32_t n = 0; n < DICTIONARY_BYTES; n++)
        dictionary[n] = n >> bits ? dictionary[n % (1 << bits)] : extreme ? most : rand() % most;
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            uint32_t index = rand() % (1 << bits);
            pack_index(row, column, bits, index);
            weights[row][column] = row_scales[row] * (dictionary[index] - zero);
        }
        if (rand() % 3 == 0) {
            struct outlier outlier = {row, rand() % COLUMNS, between(2, 9)};
            outliers[matrix.outlier_count++] = outlier;
            excess[row][outlier.column] = outlier.excess;
        }
    }
    return matrix;
}

static double expected(uint32_t bits, uint32_t token, uint32_t row)
{
    double sum = 0;
    for (uint32_t column = 0; column < COLUMNS; column++) {
        double exact = inputs[token][column];
        double rounded = levels[column / 32][token][column % 32] * (double)scales[token];
        assert(fabs(rounded - exact) <= 0.501 * scales[token]);
        sum += weights[row][column] * (bits == STI_FULL_BITS ? exact : rounded);
        sum += excess[row][column] * exact;
    }
    return sum;
}

static void multiplies(uint32_t bits, uint32_t tokens)
{
    static float before[TOKENS][ROWS], reference[TOKENS][ROWS], out[TOKENS][ROWS];
    bool extreme = tokens % 7 == 0;
    struct matrix matrix = make_matrix(bits, extreme);
    uint32_t first = 32 * between(0, 2), rows = 32 * between(1, (ROWS - first) / 32);
    fill_floats(*before, TOKENS * ROWS, 1);
    fill_floats(*inputs, TOKENS * COLUMNS, 3);
    for (uint32_t n = 0; extreme && n < TOKENS * COLUMNS; n++)
        inputs[n / COLUMNS][n % COLUMNS] = n / COLUMNS % 2 ? 1 : -1;

    for (uint32_t nth = 0; nth == 0 || kernels_supported(nth - 1); nth++) {
        const struct kernels *kernels = nth ? kernels_supported(nth - 1) : &scalar_kernels;
        memcpy(out, before, sizeof out);
        for (uint32_t token = 0; token < tokens; token++)
            kernels->quantise(&operand, token);
        struct product product = {&matrix, first, first + rows, &operand, tokens, {*out, ROWS}};
        kernels_multiply(kernels, &product);
        if (nth == 0)
            memcpy(reference, out, sizeof out);
        assert(!memcmp(reference, out, sizeof out));
    }
    for (uint32_t token = 0; token < TOKENS; token++) {
        for (uint32_t row = 0; row < ROWS; row++) {
            bool is_asked = token < tokens && row >= first && row < first + rows;
            double sum = before[token][row] + (is_asked ? expected(bits, token, row) : 0);
            assert(fabs(reference[token][row] - sum) < 1e-4);
        }
    }
}

enum { GELU, SOFTMAX, NORMALISE, FUNCTIONS };

static void apply(const struct kernels *kernels, int function, float *out)
{
    memcpy(out, inputs[0], sizeof inputs[0]);
    if (function == GELU)
        kernels->gelu(out, COLUMNS);
    else if (function == SOFTMAX)
        kernels->softmax(out, COLUMNS, 0.5f);
    else
        kernels->normalise(out, COLUMNS, inputs[1], inputs[2], 1e-5f);
}

static void functions_agree_with_the_c_library(float range)
{
    fill_floats(inputs[0], COLUMNS, range);
    fill_floats(inputs[1], 2 * COLUMNS, 1);
    double most = -INFINITY, total = 0, mean = 0, variance = 0;
    for (uint32_t n = 0; n < COLUMNS; n++) {
        most = fmax(most, inputs[0][n]);
        mean += inputs[0][n] / (double)COLUMNS;
    }
    for (uint32_t n = 0; n < COLUMNS; n++) {
        total += exp((inputs[0][n] - most) / 2);
        variance += pow(inputs[0][n] - mean, 2) / COLUMNS;
    }
    for (int function = 0; function < FUNCTIONS; function++) {
        float reference[COLUMNS], out[COLUMNS];
        apply(&scalar_kernels, function, reference);
        for (uint32_t n = 0; n < COLUMNS; n++) {
            double x = inputs[0][n],
                   wanted[] = {
                       [GELU] = x / 2 * (1 + erf(x / sqrt(2))),
                       [SOFTMAX] = exp((x - most) / 2) / total,
                       [NORMALISE] =
                           (x - mean) / sqrt(variance + 1e-5) * inputs[1][n] + inputs[2][n],
                   };
            assert(fabs(reference[n] - wanted[function]) < 2e-6);
        }
        for (uint32_t nth = 0; kernels_supported(nth); nth++) {
            apply(kernels_supported(nth), function, out);
            assert(!memcmp(reference, out, sizeof out));
        }
    }
}

int main(void)
{
    srand(1);
    for (uint32_t bits = 2; bits <= 7; bits++)
        for (uint32_t tokens = 1; tokens <= TOKENS; tokens += tokens < 15 ? 1 : 5)
            multiplies(bits == 7 ? STI_FULL_BITS : bits, tokens);
    for (float range = 0.001f; range < 1e4f; range *= 1.5f)
        functions_agree_with_the_c_library(range);
}
