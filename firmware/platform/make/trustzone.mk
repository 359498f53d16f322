# SPDX-License-Identifier: Apache-2.0
# Trusted Firmware-A, for a system.mk whose image has a secure world.

SOURCE_PACKAGES += arm-trusted-firmware
BUILD_PACKAGES += u-boot-qemu@bookworm

TFA := $(SOURCES)/arm-trusted-firmware
FIPTOOL := $(TFA)/tools/fiptool/fiptool
VIRT_TFA := $(TFA)/build/qemu/release/bl1.bin

# $(call tfa,OPTIONS AND GOALS) builds for any platform, into $(TFA)/build/PLAT/release.
# Left to itself, TF-A would go around the wrappers that give these tools their libraries.
tfa = $(MAKE) -C $(TFA) BUILD_STRING=boardyard SPD=opteed \
  AR=$(CROSS_COMPILE)gcc-ar OC=$(CROSS_COMPILE)objcopy OD=$(CROSS_COMPILE)objdump $(1)

# $(call virt-flash,FIPTOOL OPTIONS FOR THE PAYLOAD) is the recipe for a virt board's boot flash.
define virt-flash
$(FIPTOOL) create --tb-fw $(dir $(VIRT_TFA))bl2.bin --soc-fw $(dir $(VIRT_TFA))bl31.bin \
  --nt-fw $(DEBIAN)/usr/lib/u-boot/qemu_arm64/u-boot.bin $(1) $@.fip
cp $(VIRT_TFA) $@
dd if=$@.fip of=$@ bs=256K seek=1 status=none
endef

$(VIRT_TFA): $(FIPTOOL)
	+$(call tfa,PLAT=qemu BL32_RAM_LOCATION=tdram QEMU_USE_GIC_DRIVER=QEMU_GICV3 bl1 bl2 bl31)

# A static one calls nothing of OpenSSL, but still includes its header.
$(FIPTOOL):
	sed -i '/openssl\/sha.h/d' $(@D)/fiptool_platform.h
	$(MAKE) -C $(@D) STATIC=1
