// SPDX-License-Identifier: GPL-2.0-only
/* A physical board's meter: a hwmon or IIO sensor, polled through its file. */
#include <linux/cred.h>
#include <linux/ctype.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/kthread.h>
#include <linux/slab.h>

#include "meter_sources.h"

/* An INA226 at its defaults converts every 2.2 ms. */
#define POLL_NS (2 * NSEC_PER_MSEC)
#define ENTRIES 4096
#define IIO_SUFFIX "_raw"
#define MICRO 1000000

struct sensor {
    struct board_rail rail;
    struct meter_span span;
    struct file *file;
    s64 unit_nw;
    struct task_struct *poller;
    u64 ring[ENTRIES];
};

/* The sensor is root's, and the box that needs it may be anyone's. */
static struct file *open_as_kernel(const char *path)
{
    struct cred *kernel = prepare_kernel_cred(&init_task);
    const struct cred *own;
    struct file *file;

    if (!kernel)
        return ERR_PTR(-ENOMEM);
    own = override_creds(kernel);
    file = filp_open(path, O_RDONLY, 0);
    revert_creds(own);
    put_cred(kernel);
    return file;
}

/* A decimal number, in millionths. */
static int read_millionths(struct file *file, s64 *value)
{
    char text[32], *fraction = text;
    loff_t start = 0;
    ssize_t length = kernel_read(file, text, sizeof(text) - 1, &start);
    s64 place = MICRO;
    int error;

    if (length < 0)
        return length;
    text[length] = '\0';
    error = kstrtos64(strsep(&fraction, "."), 10, value);
    if (error || check_mul_overflow(*value, place, value))
        return error ?: -ERANGE;
    for (; fraction && isdigit(*fraction); fraction++)
        *value += (*fraction - '0') * (place /= 10);
    return 0;
}

/* hwmon gives microwatts. IIO gives steps, and beside them the milliwatts of one. */
static int find_unit(const char *path, s64 *unit_nw)
{
    int stem = strlen(path) - strlen(IIO_SUFFIX);
    struct file *file;
    int error;

    *unit_nw = 1000;
    if (stem < 0 || strcmp(path + stem, IIO_SUFFIX) != 0)
        return 0;
    char *scale __free(kfree) = kasprintf(GFP_KERNEL, "%.*s_scale", stem, path);

    file = scale ? open_as_kernel(scale) : ERR_PTR(-ENOMEM);
    if (IS_ERR(file))
        return PTR_ERR(file);
    error = read_millionths(file, unit_nw);
    fput(file);
    return error;
}

/* A reading is the mean of the conversion before it, so it stands for the time since the last. */
static void take_reading(struct sensor *sensor)
{
    s64 steps, entry = sensor->span.newest;
    int error = read_millionths(sensor->file, &steps);
    s64 newest = (ktime_get_raw_ns() - sensor->rail.zero_ns) / POLL_NS;
    u64 step_nj = error ? 0 : max(steps / MICRO, 0) * sensor->unit_nw / (NSEC_PER_SEC / POLL_NS);

    for (; entry < newest; entry++)
        WRITE_ONCE(sensor->ring[(entry + 1) % ENTRIES], sensor->ring[entry % ENTRIES] + step_nj);
    if (error)
        WRITE_ONCE(sensor->span.oldest, newest);
    smp_store_release(&sensor->span.newest, newest);
}

static int poll_sensor(void *cookie)
{
    struct sensor *sensor = cookie;

    /* Above the threads that hold the cores in a balloon. */
    sched_set_fifo(current);
    while (!kthread_should_stop()) {
        ktime_t pause = board_rail_newest_ns(&sensor->rail) + POLL_NS - ktime_get_raw_ns();

        pause = max(pause, POLL_NS / 2);
        set_current_state(TASK_IDLE);
        schedule_hrtimeout(&pause, HRTIMER_MODE_REL);
        take_reading(sensor);
    }
    return 0;
}

static void put_sensor(struct board_rail *rail)
{
    struct sensor *sensor = container_of(rail, struct sensor, rail);

    if (!IS_ERR_OR_NULL(sensor->poller))
        kthread_stop(sensor->poller);
    if (!IS_ERR(sensor->file))
        fput(sensor->file);
    kvfree(sensor);
}

struct board_rail *meter_sensor_rail(const char *path)
{
    struct sensor *sensor = kvzalloc(sizeof(*sensor), GFP_KERNEL);
    s64 trial;
    int error;

    if (!sensor)
        return ERR_PTR(-ENOMEM);
    sensor->rail = (struct board_rail){
        .ring = sensor->ring,
        .entries = ENTRIES,
        .period_ns = POLL_NS,
        .zero_ns = ktime_get_raw_ns(),
        .span = &sensor->span,
        .put = put_sensor,
    };
    sensor->file = open_as_kernel(path);
    error = PTR_ERR_OR_ZERO(sensor->file) ?: find_unit(path, &sensor->unit_nw);
    error = error ?: read_millionths(sensor->file, &trial);
    if (!error) {
        sensor->poller = kthread_run(poll_sensor, sensor, "board_meter");
        error = PTR_ERR_OR_ZERO(sensor->poller);
    }
    if (!error)
        return &sensor->rail;
    pr_warn_ratelimited("board_meter: cannot read power from %s: error %d\n", path, error);
    put_sensor(&sensor->rail);
    return ERR_PTR(-ENODEV);
}
