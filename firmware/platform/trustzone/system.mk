# SPDX-License-Identifier: Apache-2.0
include $(PLATFORM)/make/trustzone.mk

IMAGES := lab-secure
lab-secure.summary := The lab image with TrustZone on, under TF-A and OP-TEE
lab-secure.firmware := $(OUT)/flash.bin

BUILD_PACKAGES += optee-os
OPTEE := $(DEBIAN)/usr/lib/optee/vexpress-qemu_armv8a

$(OUT)/flash.bin: $(VIRT_TFA)
	$(call virt-flash,--tos-fw $(OPTEE)/tee-header_v2.bin \
	  --tos-fw-extra1 $(OPTEE)/tee-pager_v2.bin --tos-fw-extra2 $(OPTEE)/tee-pageable_v2.bin)

# For secure/payload.mk, each as a step of its own: bl1.bin, a fip.bin without a payload, and fiptool.
.PHONY: virt rpi3
RPI3_TFA := $(TFA)/build/rpi3/release/bl1.bin

virt: $(VIRT_TFA)
virt: NORMAL_WORLD := --nt-fw $(DEBIAN)/usr/lib/u-boot/qemu_arm64/u-boot.bin
rpi3: $(RPI3_TFA)
virt rpi3:
	$(FIPTOOL) create --tb-fw $(dir $^)bl2.bin --soc-fw $(dir $^)bl31.bin $(NORMAL_WORLD) $(RESULT)/fip.bin
	cp $^ $(FIPTOOL) $(RESULT)

# The Pi's own firmware loads Linux and its device tree.
$(RPI3_TFA): $(FIPTOOL)
	patch --directory=$(TFA) --strip=1 <patches/rpi3-leave-the-sd-host-alone.patch
	+$(call tfa,PLAT=rpi3 RPI3_DIRECT_LINUX_BOOT=1 RPI3_PRELOADED_DTB_BASE=0x01000000 \
	  PRELOADED_BL33_BASE=0x02000000 bl1 bl2 bl31)
