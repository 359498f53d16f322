# SPDX-License-Identifier: Apache-2.0
USES := secure platform/recording
include $(PLATFORM)/../secure/client.mk

IMAGES := lab-gpurip
lab-gpurip.summary := The lab image under our secure kernel, with GPURip's replayers and no GPU stack
lab-gpurip.firmware.needs := SIGNING_KEY RECORDINGS
lab-gpurip.kernel_args := cma=128M

ONLY_IN := lab-gpurip gpu codry-client
MODULES := module
BOOT_MODULES := gpurip
INSTALL := $(ROOT)/usr/share/gpurip/baremetal.bin

BUILD_PACKAGES += libsodium-dev liblz4-dev
SOURCE_PACKAGES += libsodium
include replayer.mk
CORE := $(wildcard core/*.c ../platform/recording/core/*.c)
CORE_FLAGS := -Icore -I../platform/recording/core -I../secure/core

PROGRAMS := gpurip
gpurip.sources := $(wildcard linux/*.c) $(CORE) ../secure/core/format.c
gpurip.flags := $(CORE_FLAGS)
gpurip.libs := -lteec -l:libsodium.a -l:liblz4.a

SECURE_PAYLOADS := replayer
replayer.image := lab-gpurip
replayer.board := virt
replayer.measured := $(GPURIP_SERVICE)
replayer.data = $(GPURIP_DATA)
replayer.flags := $(GPURIP_FLAGS)
include $(PLATFORM)/../secure/payload.mk
include baremetal/baremetal.mk
