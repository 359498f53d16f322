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
