// SPDX-License-Identifier: Apache-2.0
#include "trustlet.h"

static void do_anything(void)
{
    uint32_t file = rand() % 4, size = rand() % (rand() % 8 ? 9000 : 150000);
    uint32_t offset = rand() % 2 ? copies[file].size : rand() % (copies[file].size + 1);

    offset -= rand() % 3 ? 0 : offset % ENIGMA_BLOCK_BYTES;
    if (!copies[file].exists) {
        assert(enigma_sync(file) == ENIGMA_NO_FILE && create(file) == ENIGMA_OK);
    } else if (rand() % 20 == 0) {
        assert(enigma_remove(file) == ENIGMA_OK);
        copies[file].exists = false;
    } else if (rand() % 2 && offset + size <= MOST_BYTES) {
        assert(scribble(file, offset, size) == ENIGMA_OK);
    } else {
        check_bytes(file, offset, size);
        assert(enigma_write(file, copies[file].size + 1, "", 1) == ENIGMA_BAD_ARGUMENT);
    }
}

static void files_hold_what_was_written_through_shuffles_and_reopening(void)
{
    mock_settings = (struct enigma_settings){.shuffle_after = 7};
    deploy(1, 4, 20000);
    for (int life = 0; life < 5; life++) {
        add_library();
        for (int activity = 0; activity < 40; activity++) {
            assert(enigma_begin() == ENIGMA_OK);
            for (int count = rand() % 6; count; count--)
                do_anything();
            assert(enigma_end() == ENIGMA_OK);
        }
        assert(enigma_tally().shuffles == 5 && !enigma_tally().refused_references);
        assert(enigma_close() == ENIGMA_OK && enigma_open(&mock_settings) == ENIGMA_OK);
    }
    assert(enigma_close() == ENIGMA_OK);
    mock_settings.key[31] = 1;
    assert(enigma_open(&mock_settings) == ENIGMA_NOT_FORMATTED);
}

static void a_sybils_data_takes_no_room_and_no_transfer(void)
{
    const struct enigma_operation long_write[] = {{ENIGMA_CALL_WRITE, 1, 0, 0, MOST_BYTES}};

    mock_settings = (struct enigma_settings){0};
    deploy(2, 50, 1);

    uint32_t before = enigma_tally().most_other_blocks;

    assert(before < 30);
    mock.transfers = 0;
    assert(!enigma_add_segment(long_write, 1) && !enigma_begin() && !enigma_end());
    assert(!mock.transfers && enigma_tally().most_other_blocks == before);
}

// Of a library that has only one segment.
static void gaps_when(uint32_t actual_bytes, uint32_t sybil_bytes, uint64_t gaps_us[3])
{
    deploy(3, 2, MOST_BYTES);
    assert(
        !enigma_add_segment(&(struct enigma_operation){ENIGMA_CALL_READ, 0, 0, 0, sybil_bytes}, 1));
    mock.gap_count = 0;
    assert(enigma_begin() == ENIGMA_OK);
    check_bytes(0, 0, actual_bytes);
    assert(!enigma_end() && !enigma_shuffle());
    memcpy(gaps_us, mock.gaps_us, 3 * sizeof(*gaps_us));
}

static void the_time_between_rounds_does_not_tell_whose_calls_are_real(void)
{
    for (uint32_t percentile = 0; percentile <= 100; percentile += 100) {
        uint64_t one_way[3], other_way[3];

        mock_settings = (struct enigma_settings){.pad_percentile = percentile, .think_us = 10};
        gaps_when(1, 200000, one_way);
        gaps_when(200000, 1, other_way);
        assert(!memcmp(one_way, other_way, sizeof(one_way)) == (percentile != 0));
    }
}

static void the_library_is_renewed_by_what_the_trustlet_does(void)
{
    mock_settings = (struct enigma_settings){0};
    deploy(4, 3, 9000);
    assert(enigma_begin() == ENIGMA_BAD_STATE && !enigma_add_segment(NULL, 0));
    assert(!enigma_begin() && !enigma_sync(0) && !enigma_sync(1) && !enigma_end());
    mock.gap_count = 0;
    assert(!enigma_begin() && !enigma_end() && mock.gap_count == 2);
}

// The trustlet adds to file 0 and syncs it, shuffles, and writes file 2 anew.
static void any_cut_leaves_what_was_synced(void)
{
    bool has_ended = false;

    mock_settings = (struct enigma_settings){0};
    for (long cut = 0; !has_ended; cut++) {
        uint32_t size;

        deploy(5 + cut, 3, 10000);
        add_library();
        mock.transfers_left = cut;

        bool has_grown = !enigma_begin() && !scribble(0, 10000, 20000) && !enigma_sync(0);
        bool has_third = !enigma_end() && !enigma_shuffle() && !enigma_begin() && !create(2) &&
                         !scribble(2, 0, 5000) && !enigma_sync(2);

        has_ended = !enigma_end() && !enigma_shuffle();
        mock.transfers_left = 0;
        enigma_close();
        mock.transfers_left = -1;
        assert(enigma_open(&mock_settings) == ENIGMA_OK && mock.disk_count >= 3);
        add_library();
        assert(!enigma_begin() && !enigma_size(0, &size));
        assert(size == 30000 || (size == 10000 && !has_grown));
        copies[0].size = size;
        check_bytes(0, 0, MOST_BYTES);
        check_bytes(1, 0, MOST_BYTES);
        if (has_third || enigma_size(2, &size) == ENIGMA_OK)
            check_bytes(2, 0, MOST_BYTES);
        assert(enigma_end() == ENIGMA_OK && (cut > 30 || !has_ended));
    }
}

static void an_append_that_a_cut_undid_cannot_be_served_again(void)
{
    uint32_t size, third_block = mock_block_of(&(struct enigma_call){.start = 2});

    mock_settings = (struct enigma_settings){0};
    deploy(6, 1, 5000);
    assert(!enigma_begin() && !scribble(0, 5000, 5000) && !enigma_sync(1));
    assert(!mock_request(actual_name(), ENIGMA_READ_METADATA, third_block, 0));
    mock.transfers_left = 0;
    enigma_close();
    mock.transfers_left = -1;
    assert(!enigma_open(&mock_settings) && !enigma_size(0, &size) && size == 5000);
    assert(mock_request(actual_name(), ENIGMA_READ_METADATA, third_block, 0));
}

int main(void)
{
    files_hold_what_was_written_through_shuffles_and_reopening();
    a_sybils_data_takes_no_room_and_no_transfer();
    the_time_between_rounds_does_not_tell_whose_calls_are_real();
    the_library_is_renewed_by_what_the_trustlet_does();
    any_cut_leaves_what_was_synced();
    an_append_that_a_cut_undid_cannot_be_served_again();
    mock_reset(0);
}
