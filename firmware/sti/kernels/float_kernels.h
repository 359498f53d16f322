// SPDX-License-Identifier: Apache-2.0
/*
 * The kernels on floats, written once over an instruction set's vectors. Its file defines:
 *
 *   KERNEL, INLINE    how functions are declared
 *   floats, ints      vectors of LANES numbers, with C's operators
 *   FLOAT_TILE_TOKENS as many as the registers have room for, up to 14
 *   load, store, splat, fused (a * b + c), larger, to_ints (the nearest), to_floats,
 *   from_bits, store_levels
 */
#include "kernels.h"

#include <math.h>

#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#endif

#define UNROLLED _Pragma("GCC unroll 16")
#define UNROLL(n, count) UNROLLED for (int n = 0; n < (int)(count); n++)

/* Gives each count of tokens its own copy of a tile, so that its sums stay in registers. */
#define TILE_CASE(n, most, tile, ...)                                                              \
    case n:                                                                                        \
        if (n <= most)                                                                             \
            tile(MIN(n, most), __VA_ARGS__);                                                       \
        break;
// clang-format off
#define SWITCH_TILE(count, ...)                                                                    \
    switch (count) {                                                                               \
        TILE_CASE(1, __VA_ARGS__) TILE_CASE(2, __VA_ARGS__) TILE_CASE(3, __VA_ARGS__)              \
        TILE_CASE(4, __VA_ARGS__) TILE_CASE(5, __VA_ARGS__) TILE_CASE(6, __VA_ARGS__)              \
        TILE_CASE(7, __VA_ARGS__) TILE_CASE(8, __VA_ARGS__) TILE_CASE(9, __VA_ARGS__)              \
        TILE_CASE(10, __VA_ARGS__) TILE_CASE(11, __VA_ARGS__) TILE_CASE(12, __VA_ARGS__)           \
        TILE_CASE(13, __VA_ARGS__) TILE_CASE(14, __VA_ARGS__)                                      \
    }
// clang-format on

/* Equal tiles, since a small last one would pay for its weights with little to show. */
static inline uint32_t tile_size(uint32_t tokens, uint32_t most)
{
    uint32_t tiles = (tokens + most - 1) / most;
    return (tokens + tiles - 1) / tiles;
}

INLINE void float_tile(const int tokens, const struct float_matrix *matrix, uint32_t row,
                       struct rows in, struct rows out)
{
    const float *weights[2];
    floats sums[FLOAT_TILE_TOKENS][2];
    UNROLL(v, 2) {
        uint32_t at = row + v * LANES;
        weights[v] = matrix->weights + at / PANEL_ROWS * matrix->panel_stride + at % PANEL_ROWS;
        UNROLL(t, tokens)
            sums[t][v] = load(row_of(out, t) + at);
    }
    for (size_t column = 0; column < matrix->columns; column++) {
        floats low = load(weights[0] + column * matrix->column_stride);
        floats high = load(weights[1] + column * matrix->column_stride);
        UNROLL(t, tokens) {
            floats value = splat(row_of(in, t)[column]);
            sums[t][0] = fused(low, value, sums[t][0]);
            sums[t][1] = fused(high, value, sums[t][1]);
        }
    }
    UNROLL(t, tokens) {
        store(row_of(out, t) + row, sums[t][0]);
        store(row_of(out, t) + row + LANES, sums[t][1]);
    }
}

KERNEL void multiply_floats(const struct float_matrix *matrix, struct rows in, uint32_t tokens,
                            struct rows out)
{
    uint32_t size = tile_size(tokens, FLOAT_TILE_TOKENS);
    for (uint32_t row = 0; row < matrix->rows; row += 2 * LANES) {
        for (uint32_t token = 0; token < tokens; token += size) {
            struct rows from = {row_of(in, token), in.stride},
                        to = {row_of(out, token), out.stride};
            SWITCH_TILE(MIN(size, tokens - token), FLOAT_TILE_TOKENS, float_tile, matrix, row, from,
                        to)
        }
    }
}

/* Sums are kept in sixteen lanes whatever the vectors' length, so that they round alike. */
#define SUM_LANES 16
#define SUM_VECTORS (SUM_LANES / LANES)
#define FOR_VECTORS(at, v, length)                                                                 \
    for (uint32_t block = 0; block < (length); block += SUM_LANES)                                 \
    UNROLLED for (uint32_t v = 0, at = block; v < SUM_VECTORS; v++, at += LANES)

INLINE float total(const floats sums[SUM_VECTORS])
{
    float lanes[SUM_LANES];
    UNROLL(v, SUM_VECTORS)
        store(lanes + v * LANES, sums[v]);
#pragma GCC unroll 4
    for (int half = SUM_LANES / 2; half > 0; half /= 2)
        UNROLL(n, half)
            lanes[n] += lanes[n + half];
    return lanes[0];
}

INLINE float largest(floats values)
{
    float lanes[LANES];
    store(lanes, values);
#pragma GCC unroll 4
    for (int half = LANES / 2; half > 0; half /= 2)
        UNROLL(n, half)
            lanes[n] = MAX(lanes[n], lanes[n + half]);
    return lanes[0];
}

/* For x up to 0. It stops at e^-60, well clear of the slow subnormal numbers. */
INLINE floats exponential(floats x)
{
    x = larger(x, splat(-60));
    ints twos = to_ints(x * splat((float)M_LOG2E));
    floats rest = fused(to_floats(twos), splat((float)-M_LN2), x), sum = splat(1.0f / 720);
    static const float taylor[] = {1.0f / 120, 1.0f / 24, 1.0f / 6, 1.0f / 2, 1, 1};
    UNROLL(n, COUNT_OF(taylor))
        sum = fused(sum, rest, splat(taylor[n]));
    return sum * from_bits((twos + 127) << 23);
}

/* With formula 7.1.26 of Abramowitz and Stegun for erfc, which is good to 1.5e-7. */
KERNEL void gelu(float *values, uint32_t length)
{
    static const float terms[] = {-1.453152027f, 1.421413741f, -0.284496736f, 0.254829592f};
    for (uint32_t at = 0; at < length; at += LANES) {
        floats x = load(values + at), size = larger(x, -x), sum = splat(1.061405429f);
        floats t = splat(1) / fused(size, splat(0.3275911f * (float)M_SQRT1_2), splat(1));
        UNROLL(n, COUNT_OF(terms))
            sum = fused(sum, t, splat(terms[n]));
        floats half = size * splat(-0.5f), erfc = sum * t * exponential(half * size);
        store(values + at, fused(half, erfc, larger(x, splat(0))));
    }
}

KERNEL void softmax(float *values, uint32_t length, float scale)
{
    floats most = splat(-INFINITY), sums[SUM_VECTORS] = {0};
    for (uint32_t at = 0; at < length; at += LANES)
        most = larger(load(values + at), most);
    most = splat(largest(most));
    FOR_VECTORS(at, v, length) {
        floats weight = exponential((load(values + at) - most) * splat(scale));
        sums[v] += weight;
        store(values + at, weight);
    }
    floats share = splat(1 / total(sums));
    for (uint32_t at = 0; at < length; at += LANES)
        store(values + at, load(values + at) * share);
}

KERNEL void normalise(float *values, uint32_t length, const float *gain, const float *bias,
                      float epsilon)
{
    floats sums[SUM_VECTORS] = {0}, squares[SUM_VECTORS] = {0};
    FOR_VECTORS(at, v, length)
        sums[v] += load(values + at);
    floats mean = splat(total(sums) / length);
    FOR_VECTORS(at, v, length) {
        floats centred = load(values + at) - mean;
        squares[v] = fused(centred, centred, squares[v]);
    }
    floats scale = splat(1 / sqrtf(total(squares) / length + epsilon));
    for (uint32_t at = 0; at < length; at += LANES) {
        floats standard = (load(values + at) - mean) * scale;
        store(values + at, fused(standard, load(gain + at), load(bias + at)));
    }
}

KERNEL void quantise(const struct operand *operand, uint32_t token)
{
    const float *values = row_of(operand->rows, token);
    floats most = splat(1e-20f), sums[SUM_VECTORS] = {0};
    for (uint32_t at = 0; at < operand->columns; at += LANES)
        most = larger(larger(load(values + at), -load(values + at)), most);
    float scale = largest(most) / INT8_MAX;
    floats inverse = splat(1 / scale);
    int8_t *levels = operand->levels + token * GROUP_COLUMNS;
    size_t group_stride = operand->group_stride;
    FOR_VECTORS(at, v, operand->columns) {
        /* The bound changes no number. It stops a NaN, which has no integer. */
        ints level = to_ints(larger(load(values + at) * inverse, splat(INT8_MIN)));
        sums[v] += to_floats(level);
        store_levels(levels + at / GROUP_COLUMNS * group_stride + at % GROUP_COLUMNS, level);
    }
    operand->scales[token] = scale;
    operand->sums[token] = (int32_t)total(sums);
}

KERNEL void add(float *values, const float *more, uint32_t length)
{
    for (uint32_t at = 0; at < length; at += LANES)
        store(values + at, load(values + at) + load(more + at));
}

#define KERNELS_NAMED(name)                                                                        \
    {                                                                                              \
        name, is_supported, multiply_quantised, multiply_floats, quantise, normalise, gelu,        \
            softmax, add                                                                           \
    }
