// SPDX-License-Identifier: GPL-2.0-only
#include "metering.h"

#include <linux/uaccess.h>

#include "board_meter.h"
#include "members.h"

#define CREATE_TRACE_POINTS
#include "psbox_trace.h"

#define SETTLE_EVERY msecs_to_jiffies(40)
#define METER_SILENCE_LIMIT_NS (5 * NSEC_PER_SEC)
#define CALIBRATION_LIMIT (10 * HZ)

static const char *const rail_names[HARDWARE_KINDS] = {"cpu", "radio", "gpu"};

#define for_each_hardware(hardware, box)                                                           \
    for_each_set_bit(hardware, &(box)->hardware, HARDWARE_KINDS)

static int read_rail(void *rail, s64 from_ns, s64 to_ns, u64 *energy_nj)
{
    return board_rail_energy_nj(rail, from_ns, to_ns, energy_nj);
}

static int settle_period_locked(struct psbox *box)
{
    struct box_metering *metering = &box->metering;
    struct psbox_sample sample = {.time_ns = metering->settled_ns};
    s64 end_ns = sample.time_ns + metering->period_ns;
    unsigned int hardware;
    u64 energy_nj = 0;

    for_each_hardware(hardware, box) {
        struct account_view seen;
        int error = account_settle(&metering->accounts[hardware], sample.time_ns, end_ns, &seen);

        if (error)
            return error;
        energy_nj += seen.energy_nj;
        sample.held |= seen.held_ns ? BIT(hardware) : 0;
    }
    sample.power_uw = energy_nj * USEC_PER_SEC / metering->period_ns;
    metering->settled_ns = end_ns;
    if (sample.time_ns < metering->samples_from_ns)
        return 0;
    if (metering->samples_made - metering->samples_taken == PSBOX_KEPT_SAMPLES)
        metering->samples_taken++;
    metering->samples[metering->samples_made++ % PSBOX_KEPT_SAMPLES] = sample;
    return 0;
}

static void settle(struct work_struct *work)
{
    struct psbox *box = container_of(work, struct psbox, metering.work.work);
    struct box_metering *metering = &box->metering;
    s64 metered_ns = now_ns();
    unsigned int hardware;
    int error = 0;

    for_each_hardware(hardware, box)
        metered_ns = least(metered_ns, board_rail_newest_ns(metering->accounts[hardware].rail));
    if (metering->settled_ns + metering->period_ns <= metered_ns)
        metering->progress_ns = now_ns();
    else if (now_ns() - metering->progress_ns > METER_SILENCE_LIMIT_NS)
        error = -ETIMEDOUT;
    while (!error && metering->settled_ns + metering->period_ns <= metered_ns) {
        guard(spinlock_bh)(&metering->lock);
        error = metering->failure ?: settle_period_locked(box);
    }
    if (error)
        metering_fail(box, error);
    wake_up(&metering->readers);
    members_forget_dead(box);
    queue_delayed_work(system_unbound_wq, &metering->work, SETTLE_EVERY);
}

static void put_rails(struct psbox *box)
{
    unsigned int hardware;

    for_each_hardware(hardware, box)
        if (!IS_ERR_OR_NULL(box->metering.accounts[hardware].rail))
            board_rail_put(box->metering.accounts[hardware].rail);
}

int metering_start(struct psbox *box, s64 period_ns)
{
    struct box_metering *metering = &box->metering;
    unsigned int hardware;

    for_each_hardware(hardware, box) {
        struct account *account = &metering->accounts[hardware];

        account->meter = read_rail;
        account->rail = board_rail_get(rail_names[hardware]);
        if (IS_ERR(account->rail)) {
            put_rails(box);
            return PTR_ERR(account->rail);
        }
    }
    spin_lock_init(&metering->lock);
    init_waitqueue_head(&metering->readers);
    metering->period_ns = period_ns;
    metering->settled_ns = metering->progress_ns = now_ns();
    INIT_DELAYED_WORK(&metering->work, settle);
    queue_delayed_work(system_unbound_wq, &metering->work, SETTLE_EVERY);
    return 0;
}

void metering_stop(struct psbox *box)
{
    cancel_delayed_work_sync(&box->metering.work);
    put_rails(box);
}

void metering_open(struct psbox *box, enum hardware hardware)
{
    guard(spinlock_bh)(&box->metering.lock);
    account_open(&box->metering.accounts[hardware], now_ns());
}

void metering_close(struct psbox *box, enum hardware hardware)
{
    s64 start_ns, end_ns;

    scoped_guard(spinlock_bh, &box->metering.lock) {
        end_ns = now_ns();
        start_ns = account_close(&box->metering.accounts[hardware], end_ns);
    }
    trace_psbox_balloon(box->id, BIT(hardware), start_ns, end_ns);
    clear_bit(hardware, &box->calibrating);
}

void metering_fail(struct psbox *box, int error)
{
    cmpxchg(&box->metering.failure, 0, error);
    wake_up(&box->metering.readers);
}

static int wait_for_meter(struct box_metering *metering)
{
    s64 asked_ns = now_ns();
    int error =
        wait_event_killable(metering->readers, READ_ONCE(metering->settled_ns) >= asked_ns ||
                                                   READ_ONCE(metering->failure));

    return error ?: READ_ONCE(metering->failure);
}

int metering_calibrate(struct psbox *box)
{
    struct box_metering *metering = &box->metering;
    long left = wait_event_killable_timeout(metering->readers, !READ_ONCE(box->calibrating),
                                            CALIBRATION_LIMIT);
    int error = left > 0 ? wait_for_meter(metering) : left ?: -EBUSY;
    unsigned int hardware;

    if (error)
        return error;
    guard(spinlock_bh)(&metering->lock);
    for_each_hardware(hardware, box)
        account_take_as_idle(&metering->accounts[hardware]);
    return 0;
}

void metering_skip_samples(struct psbox *box)
{
    guard(spinlock_bh)(&box->metering.lock);
    box->metering.samples_taken = box->metering.samples_made;
    box->metering.samples_from_ns = now_ns();
}

int metering_read(struct psbox *box, struct psbox_reading *reading)
{
    int error = wait_for_meter(&box->metering);
    unsigned int hardware;

    if (error)
        return error;
    guard(spinlock_bh)(&box->metering.lock);
    reading->time_ns = box->metering.settled_ns;
    for_each_hardware(hardware, box) {
        const struct account *account = &box->metering.accounts[hardware];

        reading->energy_nj += account->energy_nj;
        reading->idle_energy_nj +=
            mul_u64_u32_div(account->held_ns, account->idle_uw, USEC_PER_SEC);
        reading->held_ns += account->held_ns;
    }
    return 0;
}

static bool take_sample(struct box_metering *metering, struct psbox_sample *sample)
{
    guard(spinlock_bh)(&metering->lock);
    if (metering->samples_taken == metering->samples_made)
        return false;
    *sample = metering->samples[metering->samples_taken++ % PSBOX_KEPT_SAMPLES];
    return true;
}

static bool has_news(const struct box_metering *metering)
{
    return READ_ONCE(metering->samples_taken) != READ_ONCE(metering->samples_made) ||
           READ_ONCE(metering->failure);
}

long metering_sample(struct psbox *box, struct psbox_sample __user *samples, u32 count, bool wait)
{
    struct box_metering *metering = &box->metering;
    struct psbox_sample sample;
    long given = 0;
    int error = 0;

    while (given < count && !error) {
        if (take_sample(metering, &sample))
            error = copy_to_user(&samples[given++], &sample, sizeof(sample)) ? -EFAULT : 0;
        else if (!(error = READ_ONCE(metering->failure)) && wait)
            error = wait_event_interruptible(metering->readers, has_news(metering));
        else
            break;
    }
    return given && error != -EFAULT ? given : error;
}
