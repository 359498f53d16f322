// SPDX-License-Identifier: GPL-2.0
// Lets root do what the optee driver never would, to test the secure kernel's checks.
#include <linux/arm-smccc.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "secure_probe.h"

static void *scratch;

static long probe_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
    u64 __user *user = (u64 __user *)argument;
    struct arm_smccc_res result;
    u64 registers[3];

    if (command == PROBE_SCRATCH)
        return put_user(virt_to_phys(scratch), user);
    if (command != PROBE_CALL)
        return -ENOTTY;
    if (copy_from_user(registers, user, sizeof(registers)))
        return -EFAULT;
    arm_smccc_smc(registers[0], registers[1], registers[2], 0, 0, 0, 0, 0, &result);
    return put_user(result.a0, user);
}

static int probe_mmap(struct file *file, struct vm_area_struct *area)
{
    return remap_pfn_range(area, area->vm_start, area->vm_pgoff, area->vm_end - area->vm_start,
                           area->vm_page_prot);
}

static const struct file_operations operations = {
    .owner = THIS_MODULE,
    .unlocked_ioctl = probe_ioctl,
    .mmap = probe_mmap,
};

static struct miscdevice device = {
    .minor = MISC_DYNAMIC_MINOR,
    .name = "secure-probe",
    .fops = &operations,
    .mode = 0600,
};

static int __init probe_init(void)
{
    int error;

    scratch = alloc_pages_exact(PROBE_SCRATCH_BYTES, GFP_KERNEL | __GFP_ZERO);
    if (!scratch)
        return -ENOMEM;
    error = misc_register(&device);
    if (error)
        free_pages_exact(scratch, PROBE_SCRATCH_BYTES);
    return error;
}

static void __exit probe_exit(void)
{
    misc_deregister(&device);
    free_pages_exact(scratch, PROBE_SCRATCH_BYTES);
}

module_init(probe_init);
module_exit(probe_exit);
MODULE_DESCRIPTION("Crafted calls to the secure kernel, for its self-test");
MODULE_LICENSE("GPL");
