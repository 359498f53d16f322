# SPDX-License-Identifier: Apache-2.0
USES := secure platform/recording
include $(PLATFORM)/../secure/client.mk

IMAGES := lab-gpurip
lab-gpurip.summary := The lab image under our secure kernel, with GPURip's replayers and no GPU stack
lab-gpurip.firmware.needs := SIGNING_KEY RECORDINGS
lab-gpurip.kernel_args := cma=128M

ONLY_IN := lab-gpurip gpu
MODULES := module
BOOT_MODULES := gpurip
INSTALL := $(ROOT)/usr/share/gpurip/baremetal.bin

BUILD_PACKAGES += libsodium-dev liblz4-dev
SOURCE_PACKAGES += libsodium lz4
LZ4 := $(SOURCES)/lz4/lib
CORE := $(wildcard core/*.c ../platform/recording/core/*.c)
CORE_FLAGS := -Icore -I../platform/recording/core -I../secure/core

PROGRAMS := gpurip
gpurip.sources := $(wildcard linux/*.c) $(CORE) ../secure/core/format.c
gpurip.flags := $(CORE_FLAGS)
gpurip.libs := -lteec -l:libsodium.a -l:liblz4.a

# As service/service.c reads them.
$(OUT)/built-in:
	@mkdir -p $(@D)
	@for each in $(wildcard $(RECORDINGS)/*.rec); do \
	  printf '%s\0%010d' $$(basename $$each .rec) $$(stat -c %s $$each); cat $$each; done >$@

SECURE_PAYLOADS := replayer
replayer.image := lab-gpurip
replayer.board := virt
replayer.measured := $(wildcard service/*.c) $(CORE) freestanding_lz4.c preemption_timer.c
replayer.data = lab_key=$(SIGNING_KEY) built_in=$(OUT)/built-in
replayer.flags := $(CORE_FLAGS) -I$(LZ4)
include $(PLATFORM)/../secure/payload.mk
include baremetal/baremetal.mk
