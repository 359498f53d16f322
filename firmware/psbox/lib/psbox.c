// SPDX-License-Identifier: Apache-2.0
#include "psbox.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct psbox {
    int fd;
};

struct psbox *psbox_create_with_period(unsigned int hardware, unsigned int period_us)
{
    struct psbox_settings settings = {hardware ? hardware : PSBOX_HW_CPU, period_us};
    struct psbox *box = malloc(sizeof(*box));

    if (!box)
        return NULL;
    box->fd = open("/dev/psbox", O_RDWR | O_CLOEXEC);
    if (box->fd >= 0 && ioctl(box->fd, PSBOX_IOC_CREATE, &settings) == 0)
        return box;
    psbox_destroy(box);
    return NULL;
}

struct psbox *psbox_create(unsigned int hardware)
{
    return psbox_create_with_period(hardware, PSBOX_DEFAULT_PERIOD_US);
}

void psbox_destroy(struct psbox *box)
{
    int error = errno;

    if (box && box->fd >= 0)
        close(box->fd);
    free(box);
    errno = error;
}

int psbox_enter(struct psbox *box)
{
    return ioctl(box->fd, PSBOX_IOC_ENTER);
}

int psbox_leave(struct psbox *box)
{
    return ioctl(box->fd, PSBOX_IOC_LEAVE);
}

static ssize_t take_samples(struct psbox *box, struct psbox_sample *samples, size_t count,
                            bool wait)
{
    struct psbox_sample_request request = {
        .samples = (uintptr_t)samples,
        .count = count < INT_MAX ? (uint32_t)count : INT_MAX,
        .wait = wait,
    };

    return ioctl(box->fd, PSBOX_IOC_SAMPLE, &request);
}

ssize_t psbox_sample(struct psbox *box, struct psbox_sample *samples, size_t count)
{
    return take_samples(box, samples, count, true);
}

ssize_t psbox_sample_ready(struct psbox *box, struct psbox_sample *samples, size_t most)
{
    return take_samples(box, samples, most, false);
}

int psbox_read_all(struct psbox *box, struct psbox_reading *reading)
{
    return ioctl(box->fd, PSBOX_IOC_READ, reading);
}

double psbox_read(struct psbox *box)
{
    struct psbox_reading reading;

    return psbox_read_all(box, &reading) == 0 ? (double)reading.energy_nj / 1e9 : -1;
}

const char *psbox_explain(int error)
{
    switch (error) {
    case ENOENT:
        return "There is no /dev/psbox. Load the module: modprobe psbox";
    case ENODEV:
        return "Nothing meters that hardware. Name its sensor to the board_meter module";
    case ENETDOWN:
        return "No interface that is up has balloons. Run: psbox attach INTERFACE";
    case ENOSPC:
        return "There are as many boxes as there can be. Destroy one";
    case EAGAIN:
        return "The box has as many tasks as it can hold";
    case EBUSY:
        return "The process is in a box already, or a real-time task keeps a core from its "
               "balloons";
    case EINVAL:
        return "The hardware or the period is out of range, or the process has a real-time policy";
    case EPERM:
        return "The process is not in this box";
    case ENODATA:
    case EOVERFLOW:
        return "Some of the meter's readings were lost. Make a new box";
    case ETIMEDOUT:
        return "The meter has stopped";
    default:
        return strerror(error);
    }
}
