// SPDX-License-Identifier: GPL-2.0
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "module.h"

static DEFINE_MUTEX(lock);
static bool is_open;

static int control_open(struct inode *inode, struct file *file)
{
    int error;

    guard(mutex)(&lock);
    error = is_open ? -EBUSY : link_open();
    is_open |= !error;
    return error;
}

static int control_release(struct inode *inode, struct file *file)
{
    guard(mutex)(&lock);
    for (unsigned int slot = 0; slot < ENIGMA_SLOTS; slot++)
        disks_detach(slot);
    link_close();
    is_open = false;
    return 0;
}

static long control_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
    union {
        struct enigma_attachment attachment;
        u8 sought[ENIGMA_SOUGHT_BYTES];
    } given;

    if ((command == ENIGMA_ATTACH || command == ENIGMA_SEEK) &&
        copy_from_user(&given, (void __user *)argument, _IOC_SIZE(command)))
        return -EFAULT;

    guard(mutex)(&lock);
    switch (command) {
    case ENIGMA_ATTACH:
        return disks_attach(&given.attachment);
    case ENIGMA_DETACH:
        disks_detach(argument);
        return 0;
    case ENIGMA_HAS_MOVED:
        return disks_take_moves(argument);
    case ENIGMA_SEEK:
        link_seek(given.sought);
        return 0;
    default:
        return -ENOTTY;
    }
}

static ssize_t control_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
    return link_read_log(to, size);
}

static const struct file_operations operations = {
    .owner = THIS_MODULE,
    .open = control_open,
    .release = control_release,
    .unlocked_ioctl = control_ioctl,
    .read = control_read,
};

static struct miscdevice control = {MISC_DYNAMIC_MINOR, "enigma-control", &operations};

module_misc_device(control);
MODULE_DESCRIPTION("Enigma's virtual disks");
MODULE_LICENSE("GPL");
