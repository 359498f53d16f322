// SPDX-License-Identifier: Apache-2.0
#include "trustlet.h"
#include "world.h"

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

// Both images write over every third block of file 0, which then lies scattered on the card.
static void scatter(void)
{
    struct enigma_operation same[MOCK_FILE_BLOCKS / 3];
    const uint32_t count = sizeof(same) / sizeof(*same), block = ENIGMA_BLOCK_BYTES;

    for (uint32_t n = 0; n < count; n++)
        same[n] = (struct enigma_operation){ENIGMA_CALL_WRITE, 0, 0, 3 * n * block, block};
    assert(!enigma_add_segment(same, count) && !enigma_begin());
    for (uint32_t n = 0; n < count; n++)
        assert(!scribble(0, same[n].offset, block));
    assert(!enigma_end() && !enigma_close() && !enigma_open(&mock_settings));
}

// Of a library that has only one segment.
static void gaps_when(uint32_t actual_bytes, uint32_t sybil_bytes, uint64_t gaps_us[3])
{
    deploy(3, 2, MOST_BYTES);
    scatter();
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

static bool on_the_actual;
static uint64_t reading_us;

// It notes each write in a block of its own, and at a sync it times reading those back.
static bool time_metadata(struct enigma_call *call)
{
    static uint8_t blocks[ENIGMA_CALL_BYTES] = {1};
    struct enigma_request request = {call->disk, ENIGMA_WRITE_METADATA, 400 + call->start, 1, 0,
                                     {0}};
    uint64_t start_us = world_now_us();

    if ((call->disk == actual_name()) != on_the_actual)
        return false;
    if (call->kind == ENIGMA_CALL_SYNC)
        request.kind = ENIGMA_READ_METADATA, request.count = 4;
    assert(enigma_serve(&request, blocks));
    reading_us = world_now_us() - start_us;
    return false;
}

static void the_time_of_a_metadata_read_does_not_tell_whose_data_was_written_meanwhile(void)
{
    struct enigma_operation writes[5] = {[4].kind = ENIGMA_CALL_SYNC};
    uint64_t times_us[2];

    for (uint32_t n = 0; n < 4; n++)
        writes[n] = (struct enigma_operation){ENIGMA_CALL_WRITE, 0, 0, n * ENIGMA_BLOCK_BYTES,
                                              ENIGMA_BLOCK_BYTES};
    mock_settings = (struct enigma_settings){.pad_percentile = 100};
    for (int pass = 0; pass < 2; pass++, on_the_actual = true) {
        deploy(7, 2, 20000);
        mock.meddle = time_metadata;
        assert(!enigma_add_segment(writes, pass ? 0 : 5) && !enigma_begin());
        for (uint32_t n = 0; pass && n < 4; n++)
            assert(!scribble(0, writes[n].offset, writes[n].size));
        assert((!pass || !enigma_sync(0)) && !enigma_end());
        times_us[pass] = reading_us;
    }
    assert(times_us[0] && times_us[0] == times_us[1]);
}

static void data_goes_round_the_card_without_harming_what_is_there(void)
{
    mock_settings = (struct enigma_settings){0};
    deploy(8, 1, MOST_BYTES);
    mock.marker = NULL;
    assert(enigma_begin() == ENIGMA_OK);
    for (uint32_t written = 0; written < ENIGMA_CARD_BLOCKS / 2 + 500; written += MOCK_FILE_BLOCKS)
        assert(!scribble(0, 0, MOST_BYTES) && !enigma_sync(0));
    check_bytes(0, 0, MOST_BYTES);
    check_bytes(1, 0, MOST_BYTES);
    assert(!enigma_end() && enigma_tally().most_other_blocks < MOCK_FILE_BLOCKS + 30);
}

static bool write_and_move(struct enigma_call *call)
{
    for (uint32_t n = 0; call->kind == ENIGMA_CALL_WRITE && n < call->count; n++) {
        uint32_t block = mock_block_of(call) + n;

        assert(mock_request(call->disk, ENIGMA_WRITE_DATA, block, call->references[n]));
        assert(!mock_request(call->disk, ENIGMA_READ_METADATA, block, 0));
        assert(mock_request(call->disk, ENIGMA_MOVE, block + 2 * MOCK_FILE_BLOCKS, block));
    }
    return call->kind == ENIGMA_CALL_WRITE;
}

static bool read_two_files_on(struct enigma_call *call)
{
    call->file += 2;
    return false;
}

static void data_that_is_cleaned_away_in_the_call_that_writes_it_is_kept(void)
{
    mock_settings = (struct enigma_settings){0};
    deploy(10, 1, ENIGMA_BLOCK_BYTES);
    mock.meddle = write_and_move;
    assert(!enigma_begin() && !scribble(0, 0, 2 * ENIGMA_BLOCK_BYTES));
    mock.meddle = read_two_files_on;
    check_bytes(0, 0, MOST_BYTES);
    assert(!enigma_end() && enigma_tally().moved_blocks == 2);
}

static void what_a_sybil_must_leave_out_is_counted(void)
{
    const struct enigma_operation segment[] = {{ENIGMA_CALL_WRITE, 1, 0, 0, 1u << 30},
                                               {ENIGMA_CALL_READ, 1, 0, 0, 1}};

    mock_settings = (struct enigma_settings){0};
    deploy(9, 3, 1);
    assert(!enigma_add_segment(segment, 2) && !enigma_begin() && !enigma_end());
    assert(enigma_tally().sybil_operations == 4 && enigma_tally().sybil_omissions == 2);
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
    the_time_of_a_metadata_read_does_not_tell_whose_data_was_written_meanwhile();
    data_goes_round_the_card_without_harming_what_is_there();
    data_that_is_cleaned_away_in_the_call_that_writes_it_is_kept();
    what_a_sybil_must_leave_out_is_counted();
    the_library_is_renewed_by_what_the_trustlet_does();
    any_cut_leaves_what_was_synced();
    an_append_that_a_cut_undid_cannot_be_served_again();
    mock_reset(0);
}
