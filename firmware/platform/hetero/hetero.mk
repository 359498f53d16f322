# SPDX-License-Identifier: Apache-2.0
# In a system.mk: add platform/hetero to USES and set HETERO_FILES, which are PLACE=FILE. Include
# this, and give the image `.armv7_config := $(HETERO_CONFIG)` and the three parts below, with
# `.kernel.needs` and `.initrd.needs` set to ARMV7_KERNEL.

HETERO := $(PLATFORM)/hetero
HETERO_CONFIG := $(HETERO)/kernel.config
HETERO_KERNEL := $(ARMV7_KERNEL)/zImage
HETERO_DTB := $(OUT)/hetero.dtb
HETERO_INITRD := $(OUT)/hetero.cpio
HETERO_KERNEL_ARGS := quiet usb-storage.delay_use=0

TOOLS += armv7
BUILD_PACKAGES += busybox-static:armhf
HETERO_FILES += bin/busybox=$(DEBIAN)/usr/bin/busybox \
  $(foreach file,init etc/group etc/inittab etc/passwd etc/profile,$(file)=$(HETERO)/root/$(file))

$(HETERO_DTB): $(HETERO)/board.dts
	dtc --quiet --out-format dtb --out $@ $<

$(HETERO_INITRD): $(foreach each,$(HETERO_FILES),$(lastword $(subst =, ,$(each))))
	@{ printf 'dir %s 755 0 0\n' bin dev etc lib lib/firmware; \
	  echo 'nod dev/console 600 0 0 c 5 1'; \
	  printf 'file %s %s 755 0 0\n' $(subst =, ,$(HETERO_FILES)); } >$@.list
	@touch --date=@$(SOURCE_DATE_EPOCH) $^
	@$(ARMV7_KERNEL)/gen_init_cpio -t $(SOURCE_DATE_EPOCH) $@.list >$@
