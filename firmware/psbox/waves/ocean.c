// SPDX-License-Identifier: Apache-2.0
#include "ocean.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

#define PATCH_M 200.0f
#define WIND_M_PER_S 12.0f
#define GRAVITY 9.81f
#define FRAME_S (1.0f / 30)
#define TAU 6.2831853f

struct ocean {
    size_t side;
    float *heights;
    float complex *waves, *turns, *field, *twiddles;
    float complex memory[];
};

static float wave_number(size_t index, size_t side)
{
    return TAU / PATCH_M * (index < side / 2 ? (float)index : (float)index - (float)side);
}

/* The wind blows along x. */
static float phillips(float kx, float k)
{
    float longest = WIND_M_PER_S * WIND_M_PER_S / GRAVITY;

    return k == 0 ? 0 : expf(-1 / (k * k * longest * longest)) * kx * kx / (k * k * k * k * k * k);
}

static void seed_waves(struct ocean *ocean)
{
    unsigned short seed[3] = {1, 2, 3};

    for (size_t i = 0; i < ocean->side * ocean->side; i++) {
        float kx = wave_number(i % ocean->side, ocean->side);
        float k = hypotf(kx, wave_number(i / ocean->side, ocean->side));
        float rayleigh = sqrtf(-logf(1 - (float)erand48(seed) * 0.999999f));

        ocean->waves[i] = rayleigh * sqrtf(phillips(kx, k)) * cexpf(I * TAU * (float)erand48(seed));
        ocean->turns[i] = cexpf(I * sqrtf(GRAVITY * k) * FRAME_S);
    }
}

struct ocean *ocean_create(size_t side)
{
    size_t cells = side * side;
    struct ocean *ocean = malloc(sizeof(*ocean) + (4 * cells + side) * sizeof(float complex));

    if (!ocean)
        return NULL;
    ocean->side = side;
    ocean->waves = ocean->memory;
    ocean->turns = ocean->waves + cells;
    ocean->field = ocean->turns + cells;
    ocean->twiddles = ocean->field + cells;
    ocean->heights = (float *)(ocean->twiddles + side);
    for (size_t i = 0; i < side; i++)
        ocean->twiddles[i] = cexpf(I * TAU * (float)i / (float)side);
    seed_waves(ocean);
    return ocean;
}

void ocean_destroy(struct ocean *ocean)
{
    free(ocean);
}

/* In place, over `side` values that lie `stride` apart. */
static void inverse_fft(const struct ocean *ocean, float complex *line, size_t stride)
{
    size_t side = ocean->side;

    for (size_t i = 1, mirrored = 0; i < side; i++) {
        for (size_t bit = side / 2; !((mirrored ^= bit) & bit); bit /= 2)
            continue;
        if (i < mirrored) {
            float complex kept = line[i * stride];

            line[i * stride] = line[mirrored * stride];
            line[mirrored * stride] = kept;
        }
    }
    for (size_t half = 1; half < side; half *= 2) {
        for (size_t first = 0; first < side; first += 2 * half) {
            for (size_t i = 0; i < half; i++) {
                float complex *even = &line[(first + i) * stride], *odd = even + half * stride;
                float complex turned = *odd * ocean->twiddles[i * (side / 2 / half)];

                *odd = *even - turned;
                *even += turned;
            }
        }
    }
}

const float *ocean_next_frame(struct ocean *ocean)
{
    size_t side = ocean->side;

    for (size_t i = 0; i < side * side; i++)
        ocean->field[i] = ocean->waves[i] *= ocean->turns[i];
    for (size_t row = 0; row < side; row++)
        inverse_fft(ocean, ocean->field + row * side, 1);
    for (size_t column = 0; column < side; column++)
        inverse_fft(ocean, ocean->field + column, side);
    for (size_t i = 0; i < side * side; i++)
        ocean->heights[i] = crealf(ocean->field[i]);
    return ocean->heights;
}
