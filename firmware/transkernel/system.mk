# SPDX-License-Identifier: Apache-2.0
USES := platform/hetero
HETERO_FILES := lib/firmware/ark.bin=$(OUT)/ark.bin
include $(PLATFORM)/hetero/hetero.mk
include m3/ark.mk

IMAGES := lab-hetero lab-hetero-small
lab-hetero.summary := A 32-bit Linux 6.12 with ARK, for hetero boards
lab-hetero.armv7_config := $(HETERO_CONFIG) configs/common.config configs/fast.config
lab-hetero-small.summary := The same ARK beside a kernel that is configured and compiled otherwise
lab-hetero-small.armv7_config := $(HETERO_CONFIG) configs/common.config configs/small.config

define image
$(1).armv7_patches := $(wildcard patches/*.patch)
$(1).armv7_files := linux:arch/arm/transkernel include:include
$(1).kernel := $(HETERO_KERNEL)
$(1).kernel.needs := ARMV7_KERNEL
$(1).initrd := $(HETERO_INITRD)
$(1).initrd.needs := ARMV7_KERNEL
$(1).dtb := $(HETERO_DTB)
$(1).kernel_args := $(HETERO_KERNEL_ARGS)
endef
$(foreach name,$(IMAGES),$(eval $(call image,$(name))))
