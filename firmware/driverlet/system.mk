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

ONLY_IN := lab-driverlet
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

# Each template after its size, in ten decimal digits.
$(OUT)/templates:
	@mkdir -p $(@D)
	@for each in $(wildcard $(RECORDINGS)/*.rec); do printf %010d $$(stat -c %s $$each); cat $$each; done >$@

SECURE_PAYLOADS := trustlets
trustlets.image := lab-driverlet
trustlets.board := rpi3
trustlets.measured = $(wildcard core/*.c) services/port.c $(SECURE_RECORDING)
trustlets.sources := services/disk.c services/bench.c services/log.c
trustlets.data = lab_key=$(SIGNING_KEY) templates=$(OUT)/templates
trustlets.flags := -Icore
include $(PLATFORM)/../secure/payload.mk
