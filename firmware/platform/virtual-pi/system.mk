# SPDX-License-Identifier: Apache-2.0
include pi.mk

IMAGES := lab-virtual-pi
lab-virtual-pi.summary := The lab image for virtual rpi3 boards, with no secure world
lab-virtual-pi.needs := KERNEL
lab-virtual-pi.dtb := $(PI_DTB)
lab-virtual-pi.kernel_args := $(PI_KERNEL_ARGS)
