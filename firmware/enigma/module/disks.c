// SPDX-License-Identifier: GPL-2.0
// Block devices whose requests go to the secure world. File data comes with O_DIRECT, in buffers
// whose blocks hold only placeholders, so the file systems and the page cache need no change.
#include <linux/bio.h>
#include <linux/blkdev.h>

#include "module.h"

#define SECTOR_BITS (ilog2(ENIGMA_BLOCK_BYTES) - SECTOR_SHIFT)

static struct gendisk *disks[ENIGMA_SLOTS];
static u64 names[ENIGMA_SLOTS];
static DECLARE_BITMAP(has_moved, ENIGMA_SLOTS);

// Returns whether every block has a placeholder.
static bool gather_references(struct bio *bio, struct enigma_request *request)
{
    struct enigma_placeholder placeholder;
    struct bvec_iter at;
    struct bio_vec piece;
    unsigned int count = 0;

    bio_for_each_segment(piece, bio, at)
    {
        if (piece.bv_len != ENIGMA_BLOCK_BYTES)
            return false;
        memcpy_from_page((char *)&placeholder, piece.bv_page, 0, sizeof(placeholder));
        if (placeholder.magic != ENIGMA_PLACEHOLDER_MAGIC)
            return false;
        request->references[count++] = placeholder.reference;
    }
    return true;
}

static void copy_blocks(struct bio *bio, u8 *blocks)
{
    struct bvec_iter at;
    struct bio_vec piece;

    bio_for_each_segment(piece, bio, at)
    {
        if (op_is_write(bio_op(bio)))
            memcpy_from_bvec(blocks, &piece);
        else
            memcpy_to_bvec(&piece, blocks);
        blocks += piece.bv_len;
    }
}

static void leave_whereabouts(struct page *page, u64 block)
{
    const struct enigma_placeholder whereabouts = {ENIGMA_WHEREABOUTS_MAGIC, block};

    memcpy_to_page(page, 0, (const char *)&whereabouts, sizeof(whereabouts));
}

static bool find_whereabouts(const struct bio_vec *piece, u64 *block)
{
    struct enigma_placeholder found;

    memcpy_from_page((char *)&found, piece->bv_page, 0, sizeof(found));
    *block = found.reference;
    return piece->bv_len == ENIGMA_BLOCK_BYTES && found.magic == ENIGMA_WHEREABOUTS_MAGIC;
}

static bool has_whereabouts(struct bio *bio)
{
    struct bvec_iter at;
    struct bio_vec piece;
    bool has_any = false;

    bio_for_each_segment(piece, bio, at) has_any |= find_whereabouts(&piece, &(u64){0});
    return has_any;
}

// Block by block, as a folder's may lie among them. The pages stay cached, and may be moved again.
static int move(struct bio *bio, struct enigma_request *request, u8 *blocks)
{
    struct bvec_iter at;
    struct bio_vec piece;

    set_bit((u64 *)bio->bi_bdev->bd_disk->private_data - names, has_moved);
    request->count = 1;
    bio_for_each_segment(piece, bio, at)
    {
        bool is_data = find_whereabouts(&piece, request->references);

        request->kind = is_data ? ENIGMA_MOVE : ENIGMA_WRITE_METADATA;
        memcpy_from_bvec(blocks, &piece);
        if (link_send())
            return -EIO;
        if (is_data)
            leave_whereabouts(piece.bv_page, request->start);
        request->start++;
    }
    return 0;
}

// F2FS reads single blocks of file data to clean, and at the end of a recovery. If those reads
// failed, it would try for ever. So it is told where the data is, though not what.
static int read_metadata(struct bio *bio, struct enigma_request *request, u8 *blocks)
{
    int error;

    request->kind = ENIGMA_READ_METADATA;
    error = link_send();
    if (!error) {
        copy_blocks(bio, blocks);
        return 0;
    }
    zero_fill_bio(bio);
    if (error != -EACCES || request->count != 1)
        return error;
    if (!(bio->bi_opf & REQ_META))
        leave_whereabouts(bio_page(bio), request->start);
    return 0;
}

static int pass_on(struct bio *bio, bool is_direct, struct enigma_request *request, u8 *blocks)
{
    bool is_write = bio_op(bio) == REQ_OP_WRITE;

    if (bio_op(bio) == REQ_OP_DISCARD) {
        request->kind = ENIGMA_DISCARD;
        return link_send();
    }
    if ((!is_write && bio_op(bio) != REQ_OP_READ) || request->count > ENIGMA_CALL_BLOCKS)
        return -EIO;
    if (is_direct && gather_references(bio, request)) {
        request->kind = is_write ? ENIGMA_WRITE_DATA : ENIGMA_READ_DATA;
        return link_send();
    }
    if (!is_write)
        return read_metadata(bio, request, blocks);
    if (has_whereabouts(bio))
        return move(bio, request, blocks);
    request->kind = ENIGMA_WRITE_METADATA;
    copy_blocks(bio, blocks);
    return link_send();
}

static void enigma_submit_bio(struct bio *bio)
{
    // A page of the cache may once have been a buffer, and still look like a placeholder.
    bool is_direct = bio_flagged(bio, BIO_PAGE_PINNED);
    struct enigma_request *request;
    u8 *blocks;

    bio = bio_split_to_limits(bio);
    if (!bio)
        return;
    request = link_take(&blocks);
    request->disk = *(u64 *)bio->bi_bdev->bd_disk->private_data;
    request->start = bio->bi_iter.bi_sector >> SECTOR_BITS;
    request->count = bio_sectors(bio) >> SECTOR_BITS;
    if (pass_on(bio, is_direct, request, blocks))
        bio->bi_status = BLK_STS_IOERR;
    link_give_back();
    bio_endio(bio);
}

static const struct block_device_operations operations = {
    .owner = THIS_MODULE,
    .submit_bio = enigma_submit_bio,
};

// They have no write cache: the card only ever holds what a disk held at one moment.
int disks_attach(const struct enigma_attachment *attachment)
{
    struct queue_limits limits = {
        .logical_block_size = ENIGMA_BLOCK_BYTES,
        .dma_alignment = ENIGMA_BLOCK_BYTES - 1,
        .max_hw_sectors = ENIGMA_CALL_BLOCKS << SECTOR_BITS,
        .max_hw_discard_sectors = UINT_MAX >> SECTOR_SHIFT,
    };
    unsigned int slot = attachment->slot;
    struct gendisk *disk;
    int error;

    if (slot >= ENIGMA_SLOTS || disks[slot])
        return -EINVAL;
    disk = blk_alloc_disk(&limits, NUMA_NO_NODE);
    if (IS_ERR(disk))
        return PTR_ERR(disk);
    names[slot] = attachment->disk;
    disk->private_data = &names[slot];
    disk->fops = &operations;
    disk->flags = GENHD_FL_NO_PART;
    sprintf(disk->disk_name, "enigma%u", slot);
    set_capacity(disk, (sector_t)attachment->blocks << SECTOR_BITS);
    error = add_disk(disk);
    if (error)
        put_disk(disk);
    else
        disks[slot] = disk;
    return error;
}

void disks_detach(unsigned int slot)
{
    if (slot < ENIGMA_SLOTS && disks[slot]) {
        del_gendisk(disks[slot]);
        put_disk(disks[slot]);
        disks[slot] = NULL;
    }
}

bool disks_take_moves(unsigned int slot)
{
    return slot < ENIGMA_SLOTS && test_and_clear_bit(slot, has_moved);
}
