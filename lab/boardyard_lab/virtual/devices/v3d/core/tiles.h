/* SPDX-License-Identifier: Apache-2.0 */
/* The tile buffer, as far as copying and filling a buffer needs: raster images of 8-bit integers.
 */
#ifndef V3D_TILES_H
#define V3D_TILES_H

#include <stdbool.h>
#include <stdint.h>

#define LARGEST_TILE 64

struct v3d;

struct tiles {
    uint8_t pixels[LARGEST_TILE][LARGEST_TILE][4];
    uint32_t image_width, image_height;
    uint32_t clear_colour;
    bool largest_tiles, holds_8ui; /* the only set-up in which it loads and stores */
    uint32_t column, row;
};

/* Each takes the packet of its name, without the first byte. */
void tiles_configure(struct tiles *tiles, const uint8_t *packet);
void tiles_load(struct v3d *gpu, const uint8_t *packet);
void tiles_store(struct v3d *gpu, const uint8_t *packet);

void tiles_clear(struct tiles *tiles);

#endif
