// SPDX-License-Identifier: GPL-2.0-only
/* A box's life. */
#include "box.h"

#include <linux/module.h>
#include <linux/vmalloc.h>

#include "cpu.h"
#include "gpu.h"
#include "members.h"
#include "metering.h"
#include "net.h"

static bool balloons = true;
module_param(balloons, bool, 0600);
MODULE_PARM_DESC(balloons, "With 0, new boxes see everyone's power. For control experiments");

static atomic_t boxes;
static atomic_t last_id;

static bool settings_valid(const struct psbox_settings *settings)
{
    return settings->hardware != 0 && settings->hardware < BIT(HARDWARE_KINDS) &&
           settings->period_us >= PSBOX_MIN_PERIOD_US && settings->period_us <= PSBOX_MAX_PERIOD_US;
}

static int join_hardware(struct psbox *box)
{
    unsigned int hardware;
    int error;

    if (!box->insulated) {
        for_each_set_bit(hardware, &box->hardware, HARDWARE_KINDS)
            metering_open(box, hardware);
        return 0;
    }
    box->calibrating = box->hardware;
    if (box_has(box, HARDWARE_NET) && (error = net_add(box)))
        return error;
    if (box_has(box, HARDWARE_CPU))
        cpu_add(box);
    if (box_has(box, HARDWARE_GPU))
        gpu_add(box);
    return 0;
}

struct psbox *box_create(const struct psbox_settings *settings)
{
    struct psbox *box;
    int error = -ENOMEM;

    if (!settings_valid(settings))
        return ERR_PTR(-EINVAL);
    if (!atomic_add_unless(&boxes, 1, PSBOX_MAX_BOXES))
        return ERR_PTR(-ENOSPC);
    box = vzalloc(sizeof(*box));
    if (!box)
        goto uncount;

    box->id = atomic_inc_return(&last_id);
    box->hardware = settings->hardware;
    box->insulated = READ_ONCE(balloons);
    members_init(box);
    error = metering_start(box, settings->period_us * NSEC_PER_USEC);
    if (error)
        goto free;
    error = join_hardware(box);
    if (error)
        goto stop_metering;
    if (box->insulated && (error = metering_calibrate(box))) {
        box_destroy(box);
        return ERR_PTR(error);
    }
    return box;

stop_metering:
    metering_stop(box);
free:
    vfree(box);
uncount:
    atomic_dec(&boxes);
    return ERR_PTR(error);
}

void box_destroy(struct psbox *box)
{
    members_release_all(box);
    if (box->insulated && box_has(box, HARDWARE_CPU))
        cpu_remove(box);
    if (box->insulated && box_has(box, HARDWARE_NET))
        net_remove(box);
    if (box->insulated && box_has(box, HARDWARE_GPU))
        gpu_remove(box);
    metering_stop(box);
    vfree(box);
    atomic_dec(&boxes);
}
