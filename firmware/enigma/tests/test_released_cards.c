// SPDX-License-Identifier: Apache-2.0
// A card of each released version opens, has its files, and can be written and shuffled. A kept
// card has only the blocks that were written, each after its number. Its key is all zeros.
#include <stdio.h>

#include "trustlet.h"
#include "world.h"

#define K 3

static const char *const cards[] = {"enigma/tests/cards/version-1.bin"};
static const uint32_t sizes[] = {10000, 0, 4096};

static void insert_card(const char *path)
{
    static uint8_t block[ENIGMA_BLOCK_BYTES];
    FILE *kept = fopen(path, "rb");
    uint32_t place;

    assert(kept);
    mock_reset(1);
    while (fread(&place, sizeof(place), 1, kept))
        assert(fread(block, sizeof(block), 1, kept) && world_transfer(true, place, 1, block));
    fclose(kept);
}

static void check_files(void)
{
    assert(enigma_begin() == ENIGMA_OK);
    for (uint32_t file = 0; file < sizeof(sizes) / sizeof(*sizes); file++) {
        copies[file].size = sizes[file];
        for (uint32_t at = 0; at < sizes[file]; at++)
            copies[file].bytes[at] = (file + at) % 251;
        check_bytes(file, 0, MOST_BYTES);
    }
    assert(enigma_end() == ENIGMA_OK);
}

int main(void)
{
    for (size_t n = 0; n < sizeof(cards) / sizeof(*cards); n++) {
        insert_card(cards[n]);
        assert(enigma_open(&mock_settings) == ENIGMA_OK && mock.disk_count >= K);
        for (uint32_t disk = 0; disk < mock.disk_count; disk++)
            assert(mock.disks[disk].state); // each image's metadata is there too
        add_library();
        check_files();
        assert(!enigma_begin() && !create(3) && !scribble(3, 0, 20000) && !enigma_end());
        assert(!enigma_shuffle() && !enigma_close() && !enigma_open(&mock_settings));
        add_library();
        check_files();
    }
    mock_reset(0);
}
