// SPDX-License-Identifier: Apache-2.0
/* A sea with one wave in it has heights that are known in closed form. */
#include <assert.h>

#include "../waves/ocean.c"

int main(void)
{
    const size_t side = 16, kx = 3, ky = 13;
    struct ocean *ocean = ocean_create(side);

    assert(cabsf(ocean->waves[0]) == 0 && cabsf(ocean->waves[1]) > 0);
    for (size_t i = 0; i < side * side; i++)
        ocean->waves[i] = i == ky * side + kx ? 2 : 0;
    const float *heights = ocean_next_frame(ocean);
    float turned = sqrtf(9.81f * hypotf(3, 3) * TAU / 200) / 30;
    for (size_t i = 0; i < side * side; i++) {
        float phase = TAU * (float)(kx * (i % side) + ky * (i / side)) / (float)side;

        assert(fabsf(heights[i] - 2 * cosf(phase + turned)) < 1e-3f);
    }
    ocean_destroy(ocean);
}
