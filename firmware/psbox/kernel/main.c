// SPDX-License-Identifier: GPL-2.0-only
/* /dev/psbox, and the module's life. It cannot be unloaded while a box or a member exists. */
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "cores.h"
#include "cpu.h"
#include "gpu.h"
#include "members.h"
#include "metering.h"
#include "net.h"

static long create(struct file *file, const struct psbox_settings __user *given)
{
    struct psbox_settings settings;
    struct psbox *box;

    if (copy_from_user(&settings, given, sizeof(settings)))
        return -EFAULT;
    box = box_create(&settings);
    if (IS_ERR(box))
        return PTR_ERR(box);
    if (cmpxchg(&file->private_data, NULL, box)) {
        box_destroy(box);
        return -EEXIST;
    }
    return 0;
}

static long enter(struct psbox *box)
{
    int error = members_enter(box);

    if (!error)
        metering_skip_samples(box);
    return error;
}

static long read_energy(struct psbox *box, struct psbox_reading __user *wanted)
{
    struct psbox_reading reading = {0};
    int error;

    if (box->insulated && box_has(box, HARDWARE_NET) && net_is_unfinished(box))
        reading.unfinished |= PSBOX_HW_NET;
    if (box->insulated && box_has(box, HARDWARE_GPU) && gpu_is_unfinished(box))
        reading.unfinished |= PSBOX_HW_GPU;
    error = metering_read(box, &reading);
    if (error)
        return error;
    return copy_to_user(wanted, &reading, sizeof(reading)) ? -EFAULT : 0;
}

static long sample(struct psbox *box, const struct psbox_sample_request __user *given)
{
    struct psbox_sample_request request;

    if (copy_from_user(&request, given, sizeof(request)))
        return -EFAULT;
    if (request.count > INT_MAX || request.wait > 1)
        return -EINVAL;
    return metering_sample(box, u64_to_user_ptr(request.samples), request.count, request.wait);
}

static long psbox_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
    struct psbox *box = smp_load_acquire(&file->private_data);
    void __user *pointer = (void __user *)argument;

    if (command == PSBOX_IOC_CREATE)
        return box ? -EEXIST : create(file, pointer);
    if (!box)
        return -ENOTTY;

    switch (command) {
    case PSBOX_IOC_ENTER:
        return enter(box);
    case PSBOX_IOC_LEAVE:
        return members_leave(box);
    case PSBOX_IOC_READ:
        return members_box_of(current) == box ? read_energy(box, pointer) : -EPERM;
    case PSBOX_IOC_SAMPLE:
        return members_box_of(current) == box ? sample(box, pointer) : -EPERM;
    default:
        return -ENOTTY;
    }
}

static int psbox_open(struct inode *inode, struct file *file)
{
    file->private_data = NULL;
    return nonseekable_open(inode, file);
}

static int psbox_release(struct inode *inode, struct file *file)
{
    if (file->private_data)
        box_destroy(file->private_data);
    return 0;
}

static const struct file_operations psbox_operations = {
    .owner = THIS_MODULE,
    .open = psbox_open,
    .release = psbox_release,
    .unlocked_ioctl = psbox_ioctl,
};

static struct miscdevice psbox_device = {
    .minor = MISC_DYNAMIC_MINOR,
    .name = "psbox",
    .fops = &psbox_operations,
    .mode = 0666,
};

static int device_module_init(void)
{
    return misc_register(&psbox_device);
}

static void device_module_exit(void)
{
    misc_deregister(&psbox_device);
}

static const struct {
    int (*start)(void);
    void (*stop)(void);
} parts[] = {
    {members_module_init, members_module_exit}, {cores_module_init, cores_module_exit},
    {cpu_module_init, cpu_module_exit},         {net_module_init, net_module_exit},
    {gpu_module_init, gpu_module_exit},         {device_module_init, device_module_exit},
};

static void stop_parts(size_t started)
{
    while (started--)
        parts[started].stop();
}

static int __init psbox_module_init(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
        int error = parts[i].start();

        if (error) {
            stop_parts(i);
            return error;
        }
    }
    return 0;
}

static void __exit psbox_module_exit(void)
{
    stop_parts(ARRAY_SIZE(parts));
}

module_init(psbox_module_init);
module_exit(psbox_module_exit);
MODULE_DESCRIPTION("Power sandboxes: an app sees its own power, whatever else runs");
MODULE_LICENSE("GPL");
