// SPDX-License-Identifier: GPL-2.0
// Block devices whose requests go to the secure world. File data comes with O_DIRECT, in buffers
// whose blocks hold only placeholders, so the file systems and the page cache need no change.
#include <linux/bio.h>
#include <linux/blkdev.h>

#include "module.h"

#define SECTOR_BITS (ilog2(ENIGMA_BLOCK_BYTES) - SECTOR_SHIFT)

static struct gendisk *disks[ENIGMA_SLOTS];
static u64 names[ENIGMA_SLOTS];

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

static bool pass_on(struct bio *bio, bool is_direct, struct enigma_request *request, u8 *blocks)
{
    bool is_write = bio_op(bio) == REQ_OP_WRITE;

    if (bio_op(bio) == REQ_OP_DISCARD) {
        request->kind = ENIGMA_DISCARD;
        return link_send();
    }
    if ((!is_write && bio_op(bio) != REQ_OP_READ) || request->count > ENIGMA_CALL_BLOCKS)
        return false;
    if (is_direct && gather_references(bio, request)) {
        request->kind = is_write ? ENIGMA_WRITE_DATA : ENIGMA_READ_DATA;
        return link_send();
    }
    request->kind = is_write ? ENIGMA_WRITE_METADATA : ENIGMA_READ_METADATA;
    if (is_write) {
        copy_blocks(bio, blocks);
        return link_send();
    }
    if (link_send()) {
        copy_blocks(bio, blocks);
        return true;
    }
    // F2FS ends its recovery by reading a block that may hold a deleted file's data.
    zero_fill_bio(bio);
    return bio->bi_opf & REQ_META && request->count == 1;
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
    if (!pass_on(bio, is_direct, request, blocks))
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
