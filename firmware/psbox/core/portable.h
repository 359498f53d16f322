// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/* The core is built into the kernel module, and into tests on the host. It locks nothing itself. */
#ifndef PSBOX_PORTABLE_H
#define PSBOX_PORTABLE_H

#ifdef __KERNEL__
#include <linux/errno.h>
#include <linux/stddef.h>
#include <linux/types.h>
#else
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#define NEVER_NS ((int64_t)0x7fffffffffffffffLL)

static inline int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t most(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

#endif
