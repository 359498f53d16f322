// SPDX-License-Identifier: GPL-2.0
// A GPU that is not there, for the v3d driver to bind to.
#include <drm/drm_gem.h>
#include <drm/v3d_recorder.h>
#include <linux/dma-mapping.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/workqueue.h>

#include "module.h"

static DEFINE_MUTEX(plugging);
static struct platform_device *gpu;
static irq_handler_t handler;
static void *handlers_argument;
static u32 done_bits[CODRY_CORE + 1]; // of the last job
static fl_owner_t opener;

// As a work, so that the handler can wait for its registers.
static void run_handler(struct work_struct *work)
{
    irq_handler_t current_handler = smp_load_acquire(&handler);

    if (current_handler)
        current_handler(0, handlers_argument);
}
static DECLARE_WORK(interrupt, run_handler);

static void connect(irq_handler_t function, void *argument)
{
    handlers_argument = argument;
    smp_store_release(&handler, function);
}

static struct codry_request request_of(enum codry_request_kind kind, const struct v3d_site *site,
                                       u32 offset, u32 value)
{
    struct codry_request request = {.kind = kind, .offset = offset, .value = value};

    if (site) {
        strscpy(request.site.file, kbasename(site->file));
        strscpy(request.site.function, site->function);
        request.site.line = site->line;
        request.site.in_interrupt = current_work() == &interrupt;
    }
    return request;
}

static u32 access(const struct v3d_site *site, enum v3d_access what, enum v3d_block block,
                  u32 offset, u32 value)
{
    static const enum codry_request_kind kinds[] = {
        [V3D_ACCESS_READ] = CODRY_READ,
        [V3D_ACCESS_WRITE] = CODRY_WRITE,
        [V3D_ACCESS_SET_BITS] = CODRY_SET_BITS,
        [V3D_ACCESS_ACKNOWLEDGE] = CODRY_ACKNOWLEDGE,
        [V3D_ACCESS_WAIT_CLEAR] = CODRY_WAIT_CLEAR,
    };
    struct codry_request request = request_of(kinds[what], site, offset, value);
    u32 answer, done_bit;

    request.bank = block - V3D_HUB;
    if (request.kind >= CODRY_READ) {
        if (!requests_ask(&request, NULL, &answer) && request.kind == CODRY_ACKNOWLEDGE)
            return READ_ONCE(done_bits[request.bank]);
        return answer;
    }
    done_bit = request.kind == CODRY_WRITE ? codry_done_bit(request.bank, offset) : 0;
    if (done_bit) {
        WRITE_ONCE(done_bits[!request.bank], 0);
        WRITE_ONCE(done_bits[request.bank], done_bit);
    }
    if (!requests_post(&request) && done_bit)
        schedule_work(&interrupt);
    return 0;
}

static void freed(u32 gpu_address)
{
    const struct codry_request request = request_of(CODRY_FREED, NULL, gpu_address, 0);

    requests_post(&request);
}

static void uses(const struct v3d_site *site, struct drm_gem_object *bo, u32 gpu_address)
{
    const struct codry_request request = request_of(CODRY_USES, site, gpu_address, bo->size);

    requests_ask(&request, bo->filp, &(u32){0});
}

static void done(int error)
{
    const struct codry_request request = request_of(CODRY_DONE, NULL, 0, -error);

    requests_ask(&request, NULL, &(u32){0});
}

static void ignore_note(const struct v3d_site *site, enum v3d_note note, enum v3d_block block,
                        u32 first, u32 second)
{
}

static const struct v3d_shim shim = {.access = access, .connect = connect, .freed = freed};
// Being recorded makes submissions take turns, so that memory holds still while it is sent.
static const struct v3d_recorder recorder = {.note = ignore_note, .uses = uses, .done = done};

static void cut(void)
{
    requests_cut();
    schedule_work(&interrupt);
}

static void unplug(void)
{
    guard(mutex)(&plugging);
    WRITE_ONCE(handler, NULL);
    flush_work(&interrupt);
    platform_device_unregister(gpu);
    gpu = NULL;
}

static long plug(void *unused)
{
    const struct platform_device_info info = {
        .name = "v3d", .id = PLATFORM_DEVID_NONE, .dma_mask = DMA_BIT_MASK(32)};

    guard(mutex)(&plugging);
    if (!IS_ERR_OR_NULL(gpu))
        return -EBUSY;
    gpu = platform_device_register_full(&info);
    if (IS_ERR(gpu) || !gpu->dev.driver) {
        WRITE_ONCE(handler, NULL);
        return -ENODEV;
    }
    return 0;
}

static long control(struct file *file, unsigned int order, unsigned long unused)
{
    switch (order) {
    case CODRY_RESTART:
        cut();
        unplug();
        requests_resume();
        return 0;
    case CODRY_PLUG:
        // Elsewhere, since the driver's probe corrupts memory if its caller is killed.
        return work_on_cpu(0, plug, NULL);
    case CODRY_INTERRUPT:
        schedule_work(&interrupt);
        return 0;
    case CODRY_OPEN_BUFFER:
        return requests_open_buffer();
    case CODRY_CUT:
        cut();
        return 0;
    default:
        return -ENOTTY;
    }
}

static int device_open(struct inode *inode, struct file *file)
{
    return cmpxchg(&opener, NULL, current->files) ? -EBUSY : nonseekable_open(inode, file);
}

// A child that waits in the probe has the file too, so its release would never come.
static int device_flush(struct file *file, fl_owner_t closer)
{
    if (closer == READ_ONCE(opener))
        cut();
    return 0;
}

// The GPU stays, since a stack that has lost its DriverShim may still have it open.
static int device_release(struct inode *inode, struct file *file)
{
    cut();
    WRITE_ONCE(opener, NULL);
    return 0;
}

static const struct file_operations operations = {
    .owner = THIS_MODULE,
    .open = device_open,
    .read = requests_read,
    .write = requests_write,
    .poll = requests_poll,
    .unlocked_ioctl = control,
    .flush = device_flush,
    .release = device_release,
};

static struct miscdevice device = {
    .minor = MISC_DYNAMIC_MINOR,
    .name = "codry",
    .fops = &operations,
    .mode = 0600,
};

// There is no way out again: a driver that has no registers cannot go back to them.
static int __init start(void)
{
    int error = v3d_shim_attach(&shim, &recorder);

    if (error)
        return error;
    if (misc_register(&device))
        pr_err("codry: there can be no /dev/codry\n");
    return 0;
}
module_init(start);

MODULE_DESCRIPTION("Passes the v3d driver's dealings with its GPU to DriverShim");
MODULE_LICENSE("GPL");
