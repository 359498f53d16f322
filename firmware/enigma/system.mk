# SPDX-License-Identifier: Apache-2.0
USES := secure driverlet platform/recording platform/virtual-pi
include $(PLATFORM)/virtual-pi/pi.mk
include $(PLATFORM)/../secure/client.mk

IMAGES := lab-enigma
lab-enigma.summary := The driverlet image with Enigma in its secure world, and ext4 and F2FS on Enigma's disks
lab-enigma.firmware.needs := SIGNING_KEY RECORDINGS
lab-enigma.dtb.needs := KERNEL
lab-enigma.dtb := $(PI_SECURE_DTB)
lab-enigma.kernel_args := $(PI_KERNEL_ARGS)

ONLY_IN := lab-enigma
KERNEL_CONFIG := kernel.config
KERNEL_MODULES := fs/f2fs
MODULES := module
BOOT_MODULES := crc32_generic f2fs enigma
PACKAGES += e2fsprogs f2fs-tools

PROGRAMS := enigma
enigma.sources := $(wildcard linux/*.c)
enigma.flags := -pthread
enigma.libs := -lteec

SECURE_PAYLOADS := vault
vault.image := lab-enigma
vault.board := rpi3
include ../driverlet/replayer.mk
vault.measured := $(wildcard core/*.c)
vault.sources = $(wildcard secure/*.c player/*.c) $(DRIVERLET_REPLAYER) $(DRIVERLET_SERVICES)
vault.data = $(DRIVERLET_DATA)
vault.flags := -I../driverlet/core
include $(PLATFORM)/../secure/payload.mk
