// SPDX-License-Identifier: GPL-2.0
// Sets aside ordinary memory for the runtime's encrypted pages. Reading the device gives the
// blocks' physical addresses, and mapping it their contents. It cannot be unloaded: the runtime
// keeps them.
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sizes.h>

#define BLOCK_BYTES SZ_4M
#define MAX_BLOCKS 256

static unsigned int zone_mib = 128;
module_param(zone_mib, uint, 0444);

static u64 blocks[MAX_BLOCKS];
static size_t block_count;

static ssize_t zone_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
    return simple_read_from_buffer(to, size, position, blocks, block_count * sizeof(*blocks));
}

static int zone_map(struct file *file, struct vm_area_struct *area)
{
    unsigned long size = area->vm_end - area->vm_start;
    int error = area->vm_pgoff || size > block_count * BLOCK_BYTES ? -EINVAL : 0;

    for (unsigned long done = 0; !error && done < size; done += BLOCK_BYTES)
        error = remap_pfn_range(area, area->vm_start + done, PHYS_PFN(blocks[done / BLOCK_BYTES]),
                                min(size - done, (unsigned long)BLOCK_BYTES), area->vm_page_prot);
    return error;
}

static const struct file_operations zone_operations = {.read = zone_read, .mmap = zone_map};
static struct miscdevice zone_device = {
    .minor = MISC_DYNAMIC_MINOR,
    .name = "trustshadow-zone",
    .fops = &zone_operations,
};

static int __init zone_init(void)
{
    while (block_count < MAX_BLOCKS && block_count < zone_mib / (BLOCK_BYTES / SZ_1M)) {
        struct page *first = alloc_pages(GFP_KERNEL | __GFP_NOWARN, get_order(BLOCK_BYTES));

        if (!first)
            break;
        blocks[block_count++] = page_to_phys(first);
    }
    return block_count ? misc_register(&zone_device) : -ENOMEM;
}
module_init(zone_init);

MODULE_DESCRIPTION("Memory for TrustShadow's encrypted pages");
MODULE_LICENSE("GPL");
