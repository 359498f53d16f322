# SPDX-License-Identifier: Apache-2.0
USES := platform/virtual-pi
include $(PLATFORM)/virtual-pi/pi.mk

IMAGES := secure-selftest secure-selftest-pi
secure-selftest.summary := Our secure kernel with its self-test, for virt boards
secure-selftest-pi.summary := The same self-test, for virtual rpi3 boards
secure-selftest-pi.dtb := $(PI_SECURE_DTB)
secure-selftest-pi.dtb.needs := KERNEL
secure-selftest-pi.kernel_args := $(PI_KERNEL_ARGS)

SECURE_PAYLOADS := on-virt on-rpi3
on-virt.image := secure-selftest
on-virt.board := virt
on-virt.sources := selftest/faults.c selftest/virt.c
on-virt.measured := selftest/service.c
on-virt.data := motto=selftest/motto.txt
on-rpi3.image := secure-selftest-pi
on-rpi3.board := rpi3
on-rpi3.sources := selftest/faults.c selftest/rpi3.c
on-rpi3.measured := $(on-virt.measured)
on-rpi3.data := $(on-virt.data)

ONLY_IN := $(IMAGES)
MODULES := selftest/probe
PROGRAMS := secure-selftest secure-probe
secure-selftest.sources := selftest/client.c
secure-selftest.libs := -lteec -pthread
secure-probe.sources := selftest/crafted.c

include payload.mk client.mk libraries.mk
