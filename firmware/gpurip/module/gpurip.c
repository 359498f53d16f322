// SPDX-License-Identifier: GPL-2.0
// Lends a process the V3D's registers, its interrupt and memory for it. The driver is registered
// only while /dev/gpurip is open, so at all other times the GPU is free for v3d.
#include <gpurip/device.h>
#include <linux/dma-mapping.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/miscdevice.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/poll.h>
#include <linux/uaccess.h>

#define BRIDGE_REVISION 0x00
#define BRIDGE_SW_INIT_0 0x08
#define BRIDGE_SW_INIT_1 0x0c

static const char *const region_names[GPURIP_MEMORY] = {"hub", "core0", "bridge"};

static DEFINE_MUTEX(lock);
static DECLARE_WAIT_QUEUE_HEAD(waiters);
static bool is_open;

static struct {
    struct device *device;
    struct resource *regions[GPURIP_MEMORY];
    void __iomem *bridge;
    int irq;
    atomic_t has_fired;
    void *memory;
    dma_addr_t bus_address;
    size_t size;
} gpu;

// Only the process can quiet the GPU, so the line stays off until it asks again.
static irqreturn_t on_interrupt(int irq, void *unused)
{
    disable_irq_nosync(irq);
    atomic_set_release(&gpu.has_fired, true);
    wake_up_interruptible(&waiters);
    return IRQ_HANDLED;
}

static int probe(struct platform_device *platform)
{
    struct device *device = &platform->dev;
    void __iomem *registers;
    int error;

    if (gpu.device)
        return -EBUSY;
    for (int i = 0; i < GPURIP_MEMORY; i++) {
        gpu.regions[i] = platform_get_resource_byname(platform, IORESOURCE_MEM, region_names[i]);
        registers = devm_ioremap_resource(device, gpu.regions[i]);
        if (IS_ERR(registers))
            return PTR_ERR(registers);
        if (i == GPURIP_BRIDGE)
            gpu.bridge = registers;
    }
    gpu.irq = platform_get_irq(platform, 0);
    if (gpu.irq < 0)
        return gpu.irq;
    atomic_set(&gpu.has_fired, true);
    error = dma_set_mask_and_coherent(device, DMA_BIT_MASK(32))
                ?: devm_request_irq(device, gpu.irq, on_interrupt, IRQF_NO_AUTOEN, "gpurip", &gpu);
    if (!error)
        gpu.device = device;
    return error;
}

static void reset(void)
{
    bool is_second_revision = (readl(gpu.bridge + BRIDGE_REVISION) >> 8 & 0xff) == 2;
    void __iomem *init = gpu.bridge + (is_second_revision ? BRIDGE_SW_INIT_0 : BRIDGE_SW_INIT_1);

    writel(1, init);
    writel(0, init);
    readl(gpu.bridge + BRIDGE_REVISION);
}

// The process may have died in mid-job, and the GPU must stop before its memory is anyone else's.
// One that took no memory only kept Linux off a GPU that the secure world may still have.
static void remove(struct platform_device *platform)
{
    if (gpu.memory) {
        reset();
        dma_free_coherent(gpu.device, gpu.size, gpu.memory, gpu.bus_address);
    }
    gpu.memory = NULL;
    gpu.device = NULL;
}

static const struct of_device_id matches[] = {{.compatible = "brcm,2711-v3d"}, {}};

static struct platform_driver driver = {
    .probe = probe,
    .remove = remove,
    .driver = {.name = "gpurip",
               .of_match_table = matches,
               .probe_type = PROBE_FORCE_SYNCHRONOUS,
               .suppress_bind_attrs = true},
};

static int gpurip_open(struct inode *inode, struct file *file)
{
    int error;

    // The MMU's registers reach all of RAM.
    if (!capable(CAP_SYS_RAWIO))
        return -EPERM;
    guard(mutex)(&lock);
    error = is_open ? -EBUSY : platform_driver_register(&driver);
    if (error)
        return error;
    if (!gpu.device) {
        platform_driver_unregister(&driver);
        return -EBUSY;
    }
    is_open = true;
    return nonseekable_open(inode, file);
}

static int gpurip_release(struct inode *inode, struct file *file)
{
    guard(mutex)(&lock);
    platform_driver_unregister(&driver);
    is_open = false;
    return 0;
}

static int allocate(u64 size, u64 *bus_address)
{
    guard(mutex)(&lock);
    if (gpu.memory || !size || size > U32_MAX || !PAGE_ALIGNED(size))
        return -EINVAL;
    gpu.memory = dma_alloc_coherent(gpu.device, size, &gpu.bus_address, GFP_KERNEL | __GFP_NOWARN);
    if (!gpu.memory)
        return -ENOMEM;
    gpu.size = size;
    *bus_address = gpu.bus_address;
    return 0;
}

static long gpurip_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
    u64 __user *place = (u64 __user *)argument;
    u64 number;

    switch (command) {
    case GPURIP_ARM:
        if (atomic_xchg(&gpu.has_fired, false))
            enable_irq(gpu.irq);
        return 0;
    case GPURIP_ALLOCATE:
        return get_user(number, place) ?: allocate(number, &number) ?: put_user(number, place);
    default:
        return -ENOTTY;
    }
}

static __poll_t gpurip_poll(struct file *file, poll_table *table)
{
    poll_wait(file, &waiters, table);
    return atomic_read(&gpu.has_fired) ? EPOLLIN : 0;
}

static int gpurip_mmap(struct file *file, struct vm_area_struct *area)
{
    unsigned long region = area->vm_pgoff;

    if (region > GPURIP_MEMORY || !(area->vm_flags & VM_SHARED))
        return -EINVAL;
    area->vm_pgoff = 0;
    if (region != GPURIP_MEMORY) {
        area->vm_page_prot = pgprot_device(area->vm_page_prot);
        return vm_iomap_memory(area, gpu.regions[region]->start,
                               resource_size(gpu.regions[region]));
    }
    guard(mutex)(&lock);
    return gpu.memory ? dma_mmap_coherent(gpu.device, area, gpu.memory, gpu.bus_address, gpu.size)
                      : -EINVAL;
}

static const struct file_operations operations = {
    .owner = THIS_MODULE,
    .open = gpurip_open,
    .release = gpurip_release,
    .unlocked_ioctl = gpurip_ioctl,
    .poll = gpurip_poll,
    .mmap = gpurip_mmap,
};

static struct miscdevice misc = {
    .minor = MISC_DYNAMIC_MINOR, .name = "gpurip", .fops = &operations};

module_misc_device(misc);
MODULE_DESCRIPTION("The V3D for GPURip's replayer");
MODULE_LICENSE("GPL");
