# SPDX-License-Identifier: Apache-2.0
# In a system.mk: add platform/virtual-pi to USES, include this, and give the image `.needs := KERNEL`,
# `.kernel_args := $(PI_KERNEL_ARGS)` and `.dtb := $(PI_DTB)`, or $(PI_SECURE_DTB) beside a `.firmware`.

PI_DTB := $(OUT)/virtual-pi.dtb
PI_SECURE_DTB := $(OUT)/virtual-pi-secure.dtb
# A Pi's device tree would set 64 MB aside for a GPU.
PI_KERNEL_ARGS := quiet usb-storage.delay_use=0 cma=0

$(PI_DTB): $(OUT)/virtual-pi/board.dtbo
$(PI_SECURE_DTB): $(OUT)/virtual-pi/board.dtbo $(OUT)/virtual-pi/secure.dtbo

# An overlay cannot delete. The Pi's firmware would power USB, and QEMU's says that it has not.
$(PI_DTB) $(PI_SECURE_DTB):
	fdtoverlay --input $(KERNEL)/dtbs/bcm2837-rpi-3-b.dtb --output $@ $(sort $^)
	fdtput --delete $@ /soc/usb@7e980000 power-domains
	fdtput --remove $@ /soc/usb@7e980000/usb1@1
	fdtput --delete $@ /aliases ethernet0
	fdtput --delete $@ /soc/mmc@7e202000 pinctrl-names pinctrl-0

$(OUT)/virtual-pi/%.dtbo: $(PLATFORM)/virtual-pi/%.dtso
	@mkdir -p $(@D)
	dtc --quiet --out-format dtb --out $@ $<
