// SPDX-License-Identifier: Apache-2.0
// The Pi cannot give a device to one world, so Linux's side must keep the two drivers apart.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tool.h"

static const struct {
    const char *device, *medium, *linux_device;
} controllers[] = {
    {"bcm2835-sdhost", "sd", "3f202000.mmc"},
    {"bcm2835-usb", "usb", "3f980000.usb"},
};

void require_unbound(const char *device)
{
    char link[64];

    for (size_t i = 0; i < sizeof(controllers) / sizeof(*controllers); i++) {
        snprintf(link, sizeof(link), "/sys/bus/platform/devices/%s/driver",
                 controllers[i].linux_device);
        if (!strcmp(device, controllers[i].device) && !access(link, F_OK))
            errx(EXIT_FAILURE, "Linux's driver has %s. First run: driverlet-owner %s secure",
                 device, controllers[i].medium);
    }
}
