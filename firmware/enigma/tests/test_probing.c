// SPDX-License-Identifier: Apache-2.0
// Whatever Linux tries, it gets the same answer from the actual image as from a sybil.
#include "trustlet.h"

static bool on_the_actual;

static bool is_the_victim(const struct enigma_call *call, enum enigma_call_kind kind)
{
    return call->kind == kind && (call->disk == actual_name()) == on_the_actual;
}

static bool probe(struct enigma_call *call)
{
    uint64_t disk = call->disk, reference = call->references[0];
    uint32_t block = mock_block_of(call);

    if (!is_the_victim(call, ENIGMA_CALL_READ))
        return false;
    assert(!mock_request(disk, ENIGMA_READ_METADATA, block, 0));
    assert(!mock_request(disk, ENIGMA_READ_DATA, block, reference ^ 1));
    assert(!mock_request(disk, ENIGMA_WRITE_DATA, block, reference));
    assert(!mock_request(disk ^ 1, ENIGMA_READ_DATA, block, reference));
    assert(!mock_request(disk, ENIGMA_READ_DATA, MOCK_DISK_BLOCKS, reference));
    assert(mock_request(disk, ENIGMA_READ_DATA, block, reference));
    assert(!mock_request(disk, ENIGMA_READ_DATA, block, reference));
    return true;
}

static bool drop_read(struct enigma_call *call)
{
    return is_the_victim(call, ENIGMA_CALL_READ);
}

static bool drop_write(struct enigma_call *call)
{
    return is_the_victim(call, ENIGMA_CALL_WRITE);
}

static bool drop_sync(struct enigma_call *call)
{
    return is_the_victim(call, ENIGMA_CALL_SYNC);
}

static bool read_another_file(struct enigma_call *call)
{
    return is_the_victim(call, ENIGMA_CALL_READ) &&
           mock_request(call->disk, ENIGMA_READ_DATA, mock_block_of(call) + MOCK_FILE_BLOCKS,
                        call->references[0]);
}

static bool overwrite_and_read_back(struct enigma_call *call)
{
    if (is_the_victim(call, ENIGMA_CALL_READ))
        assert(mock_request(call->disk, ENIGMA_WRITE_METADATA, mock_block_of(call), 0) &&
               mock_request(call->disk, ENIGMA_READ_METADATA, mock_block_of(call), 0));
    return false;
}

// It reads at the old place if `where` is 0.
static bool move_and_read(struct enigma_call *call, uint32_t where)
{
    uint32_t block = mock_block_of(call);

    if (!is_the_victim(call, ENIGMA_CALL_READ))
        return false;
    assert(mock_request(call->disk, ENIGMA_MOVE, block + 9, block));
    assert(!mock_request(call->disk, ENIGMA_MOVE, block + 8, block));
    assert(!mock_request(call->disk, ENIGMA_READ_METADATA, block + 9, 0));
    return mock_request(call->disk, ENIGMA_READ_DATA, block + where, call->references[0]);
}

static bool read_where_it_was_moved(struct enigma_call *call)
{
    return move_and_read(call, 9);
}

static bool read_where_it_was(struct enigma_call *call)
{
    return move_and_read(call, 0);
}

// Both images read file 0, add a block to it and sync it.
static enum enigma_status outcome_of(bool (*meddle)(struct enigma_call *call))
{
    const struct enigma_operation same[] = {
        {ENIGMA_CALL_READ, 0, 0, 0, 10},
        {ENIGMA_CALL_WRITE, 0, 0, ENIGMA_BLOCK_BYTES, 10},
        {ENIGMA_CALL_SYNC, 0, 0, 0, 0},
    };

    deploy(1, 2, ENIGMA_BLOCK_BYTES);
    mock.meddle = meddle;
    assert(!enigma_add_segment(same, 3) && !enigma_begin());
    enigma_read(0, 0, (char[10]){0}, 10, NULL);
    scribble(0, ENIGMA_BLOCK_BYTES, 10);
    enigma_sync(0);
    return enigma_end();
}

int main(void)
{
    for (int pass = 0; pass < 2; pass++, on_the_actual = true) {
        assert(outcome_of(NULL) == ENIGMA_OK);
        assert(outcome_of(probe) == ENIGMA_OK);
        assert(enigma_tally().refused_reads == 1 && enigma_tally().refused_references == 3);
        assert(outcome_of(drop_read) == ENIGMA_DROPPED && outcome_of(drop_write) == ENIGMA_DROPPED);
        assert(outcome_of(drop_sync) == ENIGMA_DROPPED);
        assert(outcome_of(read_another_file) == ENIGMA_MISPLACED);
        assert(outcome_of(read_where_it_was_moved) == ENIGMA_OK);
        assert(outcome_of(read_where_it_was) == ENIGMA_MISPLACED);
        assert(outcome_of(overwrite_and_read_back) == ENIGMA_MISPLACED);
    }
    mock_reset(0);
}
