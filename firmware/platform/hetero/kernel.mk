# SPDX-License-Identifier: Apache-2.0
# Builds a 32-bit Linux, configured as the shared one is.
include $(dir $(lastword $(MAKEFILE_LIST)))../make/kernel.mk

KBUILD := $(patsubst ARCH=arm64,ARCH=arm,$(KBUILD)) CROSS_COMPILE=arm-linux-gnueabihf-

.PHONY: own
.SILENT: own

own:
	$(MAKE) $(KBUILD) zImage
	cp $(addprefix $(OBJECTS)/,arch/arm/boot/zImage System.map vmlinux usr/gen_init_cpio) $(OUT)
