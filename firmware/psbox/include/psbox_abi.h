/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR Apache-2.0 */
/* What the library and the kernel module agree on. An open /dev/psbox is one box. */
#ifndef PSBOX_ABI_H
#define PSBOX_ABI_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define PSBOX_HW_CPU 1u
#define PSBOX_HW_NET 2u
#define PSBOX_HW_GPU 4u

#define PSBOX_MIN_PERIOD_US 100u
#define PSBOX_MAX_PERIOD_US 20000u
#define PSBOX_KEPT_SAMPLES 65536u
#define PSBOX_MAX_BOXES 16
#define PSBOX_MAX_TASKS 256

/* Times are nanoseconds of CLOCK_MONOTONIC_RAW. */
struct psbox_sample {
    __s64 time_ns;  /* the start of its period */
    __u32 power_uw; /* the mean: as metered inside the box's balloons, and idle power outside */
    __u32 held;     /* the hardware that was in a balloon for some of the period */
};

struct psbox_reading {
    __s64 time_ns;        /* all until then is counted */
    __u64 energy_nj;      /* metered inside the box's balloons, since it was created */
    __u64 idle_energy_nj; /* what of that the hardware would have drawn anyway */
    __s64 held_ns;        /* the balloons' time, added up over the hardware */
    __u32 unfinished;     /* hardware that still had work or a lingering state of the box's */
    __u32 reserved;
};

struct psbox_settings {
    __u32 hardware;
    __u32 period_us;
};

struct psbox_sample_request {
    __u64 samples; /* the address of room for `count` */
    __u32 count;
    __u32 wait; /* 1: until there are that many. 0: take what there is */
};

#define PSBOX_IOC_TYPE 0xb9
#define PSBOX_IOC_CREATE _IOW(PSBOX_IOC_TYPE, 0, struct psbox_settings)
#define PSBOX_IOC_ENTER _IO(PSBOX_IOC_TYPE, 1)
#define PSBOX_IOC_LEAVE _IO(PSBOX_IOC_TYPE, 2)
#define PSBOX_IOC_READ _IOR(PSBOX_IOC_TYPE, 3, struct psbox_reading)
#define PSBOX_IOC_SAMPLE _IOW(PSBOX_IOC_TYPE, 4, struct psbox_sample_request)

#endif
