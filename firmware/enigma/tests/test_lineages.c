// SPDX-License-Identifier: Apache-2.0
// The invariants, judged by what the mock Linux has seen.
#include "trustlet.h"

static const struct mock_disk *disk_named(uint64_t name)
{
    const struct mock_disk *disk = mock.disks;

    while (disk->name != name)
        assert(++disk < mock.disks + mock.disk_count);
    return disk;
}

// Each of the first disks has a living descendant of its own, so Linux can rule none of them out.
static void check_invariants(uint32_t k, const uint64_t *first_of_lineage)
{
    struct enigma_identity identities[ENIGMA_MOST_IMAGES];
    uint32_t count = enigma_identities(identities);
    uint64_t alive = 0;

    assert(count == mock.disk_count && count >= k && actual_name());
    for (uint32_t n = 0; n < count; n++) {
        uint64_t first = first_of_lineage[identities[n].lineage];

        assert(disk_named(identities[n].name)->ancestors & first);
        alive |= first;
    }
    assert(alive == (1ull << k) - 1);
}

// Or Linux could follow it by its metadata.
static void check_that_no_new_name_is_alone(void)
{
    for (const struct mock_disk *disk = mock.disks; disk < mock.disks + mock.disk_count; disk++) {
        uint32_t alike = 0;

        for (uint32_t n = 0; n < mock.disk_count; n++)
            alike += mock.disks[n].is_new && mock.disks[n].state == disk->state;
        assert(!disk->is_new || alike >= 2);
    }
}

static void play_any_sequence(unsigned seed, uint32_t k)
{
    struct enigma_identity identities[ENIGMA_MOST_IMAGES];
    uint64_t first_of_lineage[ENIGMA_MOST_K];

    mock_settings = (struct enigma_settings){.read_only = seed % 3 == 0};
    deploy(seed, k, 9000);
    add_library();
    mock_note_first_disks();
    for (uint32_t n = enigma_identities(identities); n--;)
        first_of_lineage[identities[n].lineage] = disk_named(identities[n].name)->ancestors;
    for (int step = 0; step < 25; step++) {
        int chosen = rand() % 8;

        if (chosen < 4) {
            assert(enigma_shuffle() == ENIGMA_OK);
            check_that_no_new_name_is_alone();
        } else if (chosen < 7) {
            assert(!enigma_begin() && (mock_settings.read_only || !scribble(0, rand() % 9000, 50)));
            check_bytes(0, 0, MOST_BYTES);
            assert(enigma_end() == ENIGMA_OK);
        } else {
            assert(!enigma_close() && !enigma_open(&mock_settings));
            add_library();
        }
        check_invariants(k, first_of_lineage);
    }
}

static void every_image_is_renamed_in_time_and_the_actual_one_no_sooner(void)
{
    uint32_t first_in_line = 0;

    mock_settings = (struct enigma_settings){0};
    for (unsigned seed = 0; seed < 300; seed++) {
        uint32_t shuffles = 0;

        deploy(seed, 5, 1);
        for (uint64_t name = actual_name(); name == actual_name(); shuffles++)
            assert(enigma_shuffle() == ENIGMA_OK && shuffles < 5);
        first_in_line += shuffles == 1;
    }
    assert(first_in_line > 40 && first_in_line < 80);
}

int main(void)
{
    for (unsigned seed = 0; seed < 40; seed++)
        play_any_sequence(seed, seed < 3 ? ENIGMA_MOST_K : 1 + seed % 9);
    every_image_is_renamed_in_time_and_the_actual_one_no_sooner();
    mock_reset(0);
}
