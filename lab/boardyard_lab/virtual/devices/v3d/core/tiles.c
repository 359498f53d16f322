/* SPDX-License-Identifier: Apache-2.0 */
#include "tiles.h"

#include <string.h>

#include "packet.h"
#include "v3d.h"

#define BYTES_PER_ACCESS 64

enum { CFG_COMMON, CFG_COLOR, CFG_CLEAR_COLORS_PART1 = 3 };
enum { BUFFER_RENDER_TARGET_0, BUFFER_NONE = 8 };
enum { FORMAT_RGBA8UI = 34, FORMAT_RG8UI, FORMAT_R8UI };
enum { INTERNAL_TYPE_8UI = 1 };

void tiles_configure(struct tiles *tiles, const uint8_t *packet)
{
    switch (packet_field(packet, 0, 4)) {
    case CFG_COMMON:
        tiles->image_width = packet_field(packet, 8, 16);
        tiles->image_height = packet_field(packet, 24, 16);
        /* More targets, wider pixels, multisampling and double buffering all shrink a tile. */
        tiles->largest_tiles = !packet_field(packet, 4, 4) && !packet_field(packet, 40, 4);
        break;
    case CFG_COLOR:
        tiles->holds_8ui = !packet_field(packet, 4, 2) && !packet_field(packet, 10, 2) &&
                           packet_field(packet, 6, 4) == INTERNAL_TYPE_8UI;
        break;
    case CFG_CLEAR_COLORS_PART1:
        if (packet_field(packet, 4, 4) == BUFFER_RENDER_TARGET_0)
            tiles->clear_colour = packet_field(packet, 8, 32);
        break;
    }
}

void tiles_clear(struct tiles *tiles)
{
    for (unsigned int y = 0; y < LARGEST_TILE; y++) {
        for (unsigned int x = 0; x < LARGEST_TILE; x++)
            memcpy(tiles->pixels[y][x], &tiles->clear_colour, 4);
    }
}

static uint32_t pixels_within(uint32_t image_size, uint32_t start)
{
    if (start >= image_size)
        return 0;
    return image_size - start < LARGEST_TILE ? image_size - start : LARGEST_TILE;
}

static void move_row(struct v3d *gpu, uint32_t address, uint8_t pixels[][4], uint32_t width,
                     unsigned int channels, enum mmu_access access)
{
    uint8_t row[LARGEST_TILE * 4];

    if (access == MMU_WRITE) {
        for (uint32_t x = 0; x < width; x++)
            memcpy(&row[x * channels], pixels[x], channels);
    }
    mmu_copy(gpu, address, row, width * channels, access, CLIENT_TLB);
    if (access == MMU_READ) {
        for (uint32_t x = 0; x < width; x++) {
            memcpy(pixels[x], (uint8_t[]){0, 0, 0, 1}, 4);
            memcpy(pixels[x], &row[x * channels], channels);
        }
    }
    gpu->work.accesses += (width * channels + BYTES_PER_ACCESS - 1) / BYTES_PER_ACCESS;
    gpu->work.cycles += (width + LANES - 1) / LANES;
}

static void move_tile(struct v3d *gpu, const uint8_t *packet, enum mmu_access access)
{
    struct tiles *tiles = &gpu->tiles;
    uint32_t format = packet_field(packet, 12, 6), stride = packet_field(packet, 28, 20);
    uint32_t left = tiles->column * LARGEST_TILE, top = tiles->row * LARGEST_TILE;
    /* Another buffer, a tiled layout, flipping, dithering, decimating or reordered channels. */
    bool fancy = packet_field(packet, 0, 12) || packet_field(packet, 19, 2) ||
                 (access == MMU_READ && packet_field(packet, 18, 1));

    if (fancy || format < FORMAT_RGBA8UI || format > FORMAT_R8UI || !tiles->largest_tiles ||
        !tiles->holds_8ui) {
        v3d_hang(gpu, "unknown kind of tile %s 0x%06x", access == MMU_READ ? "load" : "store",
                 packet_field(packet, 0, 24));
        return;
    }
    unsigned int channels = 4 >> (format - FORMAT_RGBA8UI);
    uint32_t corner = packet_field(packet, 64, 32) + top * stride + left * channels;

    for (uint32_t y = 0; y < pixels_within(tiles->image_height, top) && !v3d_has_hung(gpu); y++)
        move_row(gpu, corner + y * stride, tiles->pixels[y],
                 pixels_within(tiles->image_width, left), channels, access);
}

void tiles_load(struct v3d *gpu, const uint8_t *packet)
{
    move_tile(gpu, packet, MMU_READ);
}

void tiles_store(struct v3d *gpu, const uint8_t *packet)
{
    if (packet_field(packet, 0, 4) == BUFFER_NONE)
        return;
    move_tile(gpu, packet, MMU_WRITE);
    if (packet_field(packet, 18, 1))
        tiles_clear(&gpu->tiles);
}
