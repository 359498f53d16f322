// SPDX-License-Identifier: GPL-2.0
// One fixed reading, offered through both hwmon and IIO.
#include <linux/hwmon.h>
#include <linux/iio/iio.h>
#include <linux/module.h>

#include "sample.h"

static ssize_t power1_input_show(struct device *dev, struct device_attribute *attr, char *text)
{
    return sysfs_emit(text, "%d\n", SAMPLE_MICROWATTS);
}

static DEVICE_ATTR_RO(power1_input);
static struct attribute *sample_attrs[] = {&dev_attr_power1_input.attr, NULL};
ATTRIBUTE_GROUPS(sample);
static const struct iio_info sample_info = {.attrs = &sample_group};

static int __init sample_init(void)
{
    struct device *dev = root_device_register("sample");
    struct iio_dev *iio = IS_ERR(dev) ? NULL : devm_iio_device_alloc(dev, 0);

    if (WARN_ON(!iio))
        return -ENOMEM;
    iio->name = "sample";
    iio->info = &sample_info;
    if (IS_ERR(devm_hwmon_device_register_with_groups(dev, "sample", NULL, sample_groups)))
        return -ENODEV;
    return devm_iio_device_register(dev, iio);
}

module_init(sample_init);
MODULE_DESCRIPTION("A sample sensor");
MODULE_LICENSE("GPL");
