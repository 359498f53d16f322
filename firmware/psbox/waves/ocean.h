// SPDX-License-Identifier: Apache-2.0
/* Animates a square of sea: a Phillips spectrum, turned into heights by a 2D inverse FFT. */
#ifndef OCEAN_H
#define OCEAN_H

#include <stddef.h>

struct ocean;

/* `side` is a power of two. Returns NULL when out of memory. */
struct ocean *ocean_create(size_t side);
void ocean_destroy(struct ocean *ocean);

/* Moves the sea on by a frame. The side * side heights last until the next call. */
const float *ocean_next_frame(struct ocean *ocean);

#endif
