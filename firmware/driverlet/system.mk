# SPDX-License-Identifier: Apache-2.0
USES := secure platform/recording platform/virtual-pi
include $(PLATFORM)/virtual-pi/pi.mk
include $(PLATFORM)/../secure/client.mk

IMAGES := lab-driverlet
lab-driverlet.summary := The lab image for virtual rpi3 boards, with the driverlet recorder and replayer
lab-driverlet.firmware.needs := SIGNING_KEY RECORDINGS
lab-driverlet.dtb.needs := KERNEL
lab-driverlet.dtb := $(PI_SECURE_DTB)
lab-driverlet.kernel_args := $(PI_KERNEL_ARGS)

ONLY_IN := lab-driverlet lab-enigma
KERNEL_PATCHES := $(wildcard patches/*.patch)
MODULES := recorder
FILES := root
PACKAGES += sqlite3

PROGRAMS := driverlet
driverlet.sources := $(wildcard tools/*.c)
driverlet.libs := -lteec

INSTALL := $(ROOT)/usr/share/driverlet/drivers.txt.gz
$(INSTALL):
	@mkdir -p $(@D)
	@./list-drivers $(KERNEL) >$(OUT).txt
	@gzip --no-name <$(OUT).txt >$@

include replayer.mk
SECURE_PAYLOADS := trustlets
trustlets.image := lab-driverlet
trustlets.board := rpi3
trustlets.measured = $(DRIVERLET_REPLAYER)
trustlets.sources := $(DRIVERLET_SERVICES) services/log.c
trustlets.data = $(DRIVERLET_DATA)
trustlets.flags := -Icore
include $(PLATFORM)/../secure/payload.mk
