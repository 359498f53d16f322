# SPDX-License-Identifier: Apache-2.0
IMAGES := gpu
gpu.summary := The lab image with the v3d driver, Mesa, ncnn and the GPU recorder, for virt boards
gpu.firmware := $(DEBIAN)/usr/lib/u-boot/qemu_arm64/u-boot.bin
gpu.kernel_args := cma=128M

ONLY_IN := gpu codry-cloud
KERNEL_CONFIG := kernel.config
KERNEL_PATCHES := $(wildcard patches/*.patch)
KERNEL_MODULES := drivers/gpu
MODULES := recorder
FILES := root
WHEELS := wheels.txt

# What Mesa's Broadcom driver, ncnn and Python link.
PACKAGES := libvulkan1 libdrm2 libexpat1 libstdc++6 libwayland-client0 libxshmfence1 libzstd1 \
  zlib1g $(addprefix libxcb-,dri3-0 present0 randr0 shm0 sync1 xfixes0)

# These would bring LLVM, Xlib and OpenSSL with them, so we take single files.
PICKED_FROM := mesa-vulkan-drivers libx11-xcb1 python3.13-minimal libpython3.13-minimal
BUILD_PACKAGES := u-boot-qemu@bookworm $(PICKED_FROM)
LIB := usr/lib/aarch64-linux-gnu
PICKED := $(addprefix $(ROOT)/,$(LIB)/libvulkan_broadcom.so $(LIB)/libX11-xcb.so.1 \
  usr/share/vulkan/icd.d/broadcom_icd.json usr/bin/python3.13 usr/lib/python3.13 \
  $(PICKED_FROM:%=usr/share/doc/%/copyright))
INSTALL := $(PICKED) $(ROOT)/usr/lib/gpu-stack

$(PICKED): $(ROOT)/%:
	@mkdir -p $(@D)
	@cp -R -H $(DEBIAN)/$* $@

$(ROOT)/usr/lib/gpu-stack:
	@mkdir -p $@
	@cp --recursive $(WORK)/wheels/ncnn* $@
	@rm -r $@/ncnn/model_zoo $@/ncnn/utils
