// SPDX-License-Identifier: GPL-2.0
/* The files of /sys/module/transkernel/parameters. */
#include <linux/moduleparam.h>
#include <linux/string.h>
#include <linux/suspend.h>

#include "transkernel.h"

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX "transkernel."
#define MAX_MS 60000

struct transkernel_settings transkernel_settings = {.patience_ms = 500, .sleep_ms = 20};

static const char *const modes[] = {
    [MODE_NATIVE] = "native",
    [MODE_ARK] = "ark",
    [MODE_BASELINE] = "baseline",
};

static int set_mode(const char *text, const struct kernel_param *unused)
{
    int mode = sysfs_match_string(modes, text), error;
    unsigned int flags;

    if (mode < 0)
        return mode;
    flags = lock_system_sleep();
    error = mode == MODE_NATIVE ? 0 : hetero_start_ark();
    if (!error)
        transkernel_settings.mode = mode;
    unlock_system_sleep(flags);
    return error;
}

static int get_mode(char *text, const struct kernel_param *unused)
{
    return sysfs_emit(text, "%s\n", modes[transkernel_settings.mode]);
}

static int set_ms(const char *text, const struct kernel_param *parameter)
{
    return param_set_uint_minmax(text, parameter, 1, MAX_MS);
}

module_param_call(mode, set_mode, get_mode, NULL, 0644);
module_param_call(patience_ms, set_ms, param_get_uint, &transkernel_settings.patience_ms, 0644);
module_param_call(sleep_ms, set_ms, param_get_uint, &transkernel_settings.sleep_ms, 0644);
