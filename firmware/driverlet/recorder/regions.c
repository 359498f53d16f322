// SPDX-License-Identifier: GPL-2.0
// The memory that drivers have made ready for DMA, and what it holds when a device gets it.
#include <linux/minmax.h>
#include <linux/printk.h>
#include <linux/string.h>

#include "recorder.h"

#define REGIONS_MAX 256
// Larger memory is data, or a pool's page, whose blocks are regions of their own.
#define DESCRIPTOR_MAX_BYTES 512

struct region {
    dma_addr_t bus;
    const void *cpu;
    size_t size; // 0 if this entry is free
    enum dma_data_direction direction;
    bool coherent;
    bool noted;   // in this recording
    bool watched; // for a change by the device
    u32 as_handed[DESCRIPTOR_MAX_BYTES / 4];
};

static struct region regions[REGIONS_MAX];
static struct region *regions_end = regions;

#define for_each_region(region)                                                                    \
    for (struct region *region = regions; region < regions_end; region++)

static s64 offset_in_payload(const struct region *region)
{
    size_t offset = region->cpu - (const void *)payload;

    return offset < PAYLOAD_BYTES ? offset : -1;
}

static u32 word_at(const struct region *region, size_t offset)
{
    u32 word = 0;

    memcpy(&word, region->cpu + offset, min(sizeof(word), region->size - offset));
    return word;
}

static void note_words(const struct region *region, enum note_kind kind)
{
    for (size_t offset = 0; offset < region->size; offset += sizeof(u32))
        note_no_lock(kind, region->bus + offset, word_at(region, offset),
                     min(sizeof(u32), region->size - offset));
}

static bool is_for_the_device(const struct region *region)
{
    return offset_in_payload(region) < 0 && region->direction != DMA_FROM_DEVICE;
}

static bool may_be_status(const struct region *region)
{
    return offset_in_payload(region) < 0 && region->direction != DMA_TO_DEVICE &&
           region->size <= DESCRIPTOR_MAX_BYTES;
}

void region_add_no_lock(dma_addr_t bus, void *cpu, size_t size, enum dma_data_direction direction,
                        bool coherent)
{
    struct region *free = regions;

    if (coherent && size > DESCRIPTOR_MAX_BYTES)
        return;
    while (free < regions_end && free->size)
        free++;
    if (free == regions + REGIONS_MAX) {
        pr_warn_once("driverlet_recorder: too many DMA regions; some are not recorded\n");
        return;
    }
    *free = (struct region){bus, cpu, size, direction, coherent};
    regions_end = max(regions_end, free + 1);
}

void region_remove_no_lock(dma_addr_t bus, bool coherent)
{
    for_each_region(region) {
        if (!region->size || region->bus != bus || region->coherent != coherent)
            continue;
        if (recording && region->noted) {
            if (!coherent && may_be_status(region))
                note_words(region, NOTE_FROM_DEVICE);
            note_no_lock(NOTE_RELEASE, bus, 0, region->size);
        }
        *region = (struct region){};
        return;
    }
}

void regions_begin_no_lock(void)
{
    for_each_region(region)
        region->noted = region->watched = false;
}

static size_t gather(struct region **found, size_t count, u64 pointer)
{
    for_each_region(region) {
        if (pointer - region->bus >= region->size)
            continue;
        for (size_t i = 0; i < count; i++)
            if (found[i] == region)
                return count;
        found[count] = region;
        return count + 1;
    }
    return count;
}

void regions_hand_over_no_lock(u64 value)
{
    static struct region *found[REGIONS_MAX];
    size_t count = gather(found, 0, value);

    for (size_t i = 0; i < count; i++) {
        struct region *region = found[i];

        for (size_t at = 0; is_for_the_device(region) && at < region->size; at += sizeof(u32))
            count = gather(found, count, word_at(region, at));
        if (!region->noted)
            note_no_lock(NOTE_REGION, region->bus, offset_in_payload(region), region->size);
        region->noted = true;
    }
    for (size_t i = 0; i < count; i++) {
        struct region *region = found[i];

        if (is_for_the_device(region))
            note_words(region, NOTE_TO_DEVICE);
        region->watched = region->coherent && may_be_status(region);
        if (region->watched)
            memcpy(region->as_handed, region->cpu, region->size);
    }
}

void regions_look_no_lock(void)
{
    for_each_region(region) {
        if (region->watched && memcmp(region->as_handed, region->cpu, region->size)) {
            note_words(region, NOTE_FROM_DEVICE);
            region->watched = false;
        }
    }
}
