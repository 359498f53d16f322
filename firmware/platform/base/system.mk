# SPDX-License-Identifier: Apache-2.0
KERNEL_CONFIG := kernel.config boards.config
KERNEL_PATCHES := $(wildcard patches/*.patch)
FILES := root
# Not the static BusyBox, whose shell prefers its own applets to programs of the same name.
PACKAGES := busybox

IMAGES := lab
lab.summary := Linux 6.12 with every system, for virt boards
lab.firmware := $(DEBIAN)/usr/lib/u-boot/qemu_arm64/u-boot.bin
BUILD_PACKAGES := u-boot-qemu@bookworm
