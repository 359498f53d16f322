# SPDX-License-Identifier: Apache-2.0
# Builds Linux. SOURCE is the patched tree, WANTED the options asked for, and OUT takes the results.
# Objects stay in the tree from one build to the next, and below it, so that no path gets into them.

OBJECTS := $(SOURCE)/.objects
KBUILD := -C $(SOURCE) O=$(OBJECTS) ARCH=arm64 --no-print-directory
export KBUILD_BUILD_USER := boardyard
export KBUILD_BUILD_HOST := lab
export KBUILD_BUILD_TIMESTAMP := $(shell date --utc --date=@$(SOURCE_DATE_EPOCH))
# Shows in /proc/version, by which a booted board tells one kernel from another.
export KBUILD_BUILD_VERSION := $(BUILD_ID)

.PHONY: configure build
.SILENT: configure build

configure:
	$(MAKE) $(KBUILD) --silent tinyconfig >/dev/null
	cat $(WANTED) >>$(OBJECTS)/.config
	$(MAKE) $(KBUILD) --silent olddefconfig 2>&1 | sed '/warning: override: /d'
	cp $(OBJECTS)/.config $(OUT)/config

build:
	$(MAKE) $(KBUILD) Image modules dtbs
	$(MAKE) $(KBUILD) modules_install INSTALL_MOD_PATH=$(OUT)/root/usr DEPMOD=true
	rm $(OUT)/root/usr/lib/modules/*/build
	cp $(OBJECTS)/arch/arm64/boot/Image $(OBJECTS)/System.map $(OBJECTS)/vmlinux $(OUT)
	mkdir $(OUT)/dtbs
	cp $(OBJECTS)/arch/arm64/boot/dts/broadcom/*.dtb $(OUT)/dtbs
	cd $(OBJECTS) && srctree=.. SRCARCH=arm64 CC=gcc HOSTCC=gcc \
	  ../scripts/package/install-extmod-build $(OUT)/headers
