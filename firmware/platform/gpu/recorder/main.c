// SPDX-License-Identifier: GPL-2.0
// /dev/gpu_recorder: whoever opens it has their own GPU jobs recorded, and reads the log from it.
#include <drm/drm_gem.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/wait.h>

#include "recorder.h"

static struct pid *recorded;
// From a submission of the recorded process to its end. No other job is on the GPU meanwhile.
static bool is_job_running;
static DECLARE_WAIT_QUEUE_HEAD(job_ended);

static bool is_recorded_process(void)
{
    return task_tgid(current) == recorded;
}

static void on_note(const struct v3d_site *site, enum v3d_note note, enum v3d_block block,
                    u32 first, u32 second)
{
    bool is_driver = !in_task() || current->flags & PF_KTHREAD;

    if (is_driver ? READ_ONCE(is_job_running) : is_recorded_process())
        log_note(site, note, block, first, second);
}

static void on_uses(const struct v3d_site *site, struct drm_gem_object *bo, u32 gpu_address)
{
    if (!is_recorded_process())
        return;
    log_note(site, LOG_USES, V3D_NO_BLOCK, gpu_address, bo->size);
    memory_before_job(bo, gpu_address);
    WRITE_ONCE(is_job_running, true);
}

static void on_done(int error)
{
    if (!is_recorded_process())
        return;
    memory_after_job();
    log_note(NULL, LOG_DONE, V3D_NO_BLOCK, 0, -error);
    WRITE_ONCE(is_job_running, false);
    wake_up_all(&job_ended);
}

static const struct v3d_recorder recorder = {.note = on_note, .uses = on_uses, .done = on_done};

static int recorder_open(struct inode *inode, struct file *file)
{
    struct pid *opener = get_pid(task_tgid(current));
    int error = -EBUSY;

    if (!cmpxchg(&recorded, NULL, opener)) {
        error = v3d_recorder_attach(&recorder);
        if (!error)
            return nonseekable_open(inode, file);
        WRITE_ONCE(recorded, NULL);
    }
    put_pid(opener);
    return error;
}

static ssize_t recorder_read(struct file *file, char __user *buffer, size_t room, loff_t *position)
{
    // Mesa submits from a thread of its own, which may still be in here when the fence signals.
    return wait_event_killable(job_ended, !READ_ONCE(is_job_running)) ?: log_read(buffer, room);
}

static int recorder_release(struct inode *inode, struct file *file)
{
    v3d_recorder_detach();
    memory_forget();
    log_clear();
    put_pid(xchg(&recorded, NULL));
    return 0;
}

static const struct file_operations operations = {
    .owner = THIS_MODULE,
    .open = recorder_open,
    .read = recorder_read,
    .release = recorder_release,
};

static struct miscdevice device = {
    .minor = MISC_DYNAMIC_MINOR,
    .name = "gpu_recorder",
    .fops = &operations,
    .mode = 0400,
};
module_misc_device(device);

MODULE_DESCRIPTION("Records a process's jobs on a Broadcom V3D");
MODULE_LICENSE("GPL");
