# SPDX-License-Identifier: Apache-2.0
IMAGES := secure-selftest
secure-selftest.summary := Our secure kernel with its self-test, for virt boards

SECURE_PAYLOADS := on-virt
on-virt.image := secure-selftest
on-virt.board := virt
on-virt.sources := selftest/faults.c selftest/virt.c
on-virt.measured := selftest/service.c
on-virt.data := motto=selftest/motto.txt

ONLY_IN := $(IMAGES)
MODULES := selftest/probe
PROGRAMS := secure-selftest secure-probe
secure-selftest.sources := selftest/client.c
secure-selftest.libs := -lteec -pthread
secure-probe.sources := selftest/crafted.c

include payload.mk client.mk libraries.mk
