# SPDX-License-Identifier: Apache-2.0
IMAGES := lab-rpi3 lab-rpi4
lab-rpi3.summary := The lab image as an SD card for a Raspberry Pi 3 B or B+. Untried on hardware
lab-rpi4.summary := The lab image as an SD card or USB disk for a Raspberry Pi 4 B. Untried on hardware
lab-rpi3.disk := $(OUT)/rpi3.img
lab-rpi4.disk := $(OUT)/rpi4.img
lab-rpi3.needs := KERNEL ROOTFS
lab-rpi4.needs := KERNEL ROOTFS

ONLY_IN := lab-rpi3 lab-rpi4
KERNEL_CONFIG := kernel.config
FILES := root
BOOT_MODULES := ina2xx
# Later versions of U-Boot lack the distro boot that lab/inventory/raspberry-pi uses.
BUILD_PACKAGES := raspi-firmware@trixie/non-free-firmware u-boot-rpi@bookworm
TOOLS := card-tools

BLOBS := $(DEBIAN)/usr/lib/raspi-firmware
BOOT_MIB := 64
EVERY_CARD := $(OUT)/kernel8.img $(OUT)/LICENCE.txt

$(OUT)/rpi3.fat: rpi3/config.txt rpi3/cmdline.txt $(EVERY_CARD) \
  $(BLOBS)/bootcode.bin $(BLOBS)/start.elf $(BLOBS)/fixup.dat \
  $(OUT)/bcm2837-rpi-3-b.dtb $(OUT)/bcm2837-rpi-3-b-plus.dtb

$(OUT)/rpi4.fat: rpi4/config.txt $(OUT)/boot.scr $(EVERY_CARD) \
  $(BLOBS)/start4.elf $(BLOBS)/fixup4.dat $(DEBIAN)/usr/lib/u-boot/rpi_4/u-boot.bin \
  $(OUT)/bcm2711-rpi-4-b.dtb

$(OUT)/%.img: $(OUT)/%.fat
	dd if=$< of=$@ bs=1M seek=1 conv=sparse status=none
	dd if=$(ROOTFS) of=$@ bs=1M seek=$$((1 + $(BOOT_MIB))) conv=sparse status=none
	printf '%s\n' 'label: dos' 'label-id: 0xb0a2d000' '1MiB,$(BOOT_MIB)MiB,c,*' ',,83' | \
	  sfdisk --quiet --no-tell-kernel $@

$(OUT)/%.fat:
	truncate --size=$(BOOT_MIB)M $@
	mformat -i $@ -F -H 2048 -N b0a2d001 -v BOOT ::
	mcopy -i $@ $(sort $^) ::

$(OUT)/%.dtb: $(KERNEL)/dtbs/%.dtb $(OUT)/header.dtbo $(OUT)/ina2xx.dtbo
	fdtoverlay --input $< --output $@ $(filter %.dtbo,$^)

$(OUT)/%.dtbo: %.dtso
	dtc --out-format dtb --out $@ $<

$(OUT)/boot.scr: rpi4/boot.cmd
	mkimage -A arm64 -T script -C none -d $< $@ >/dev/null

$(OUT)/kernel8.img:
	cp $(KERNEL)/Image $@

# Broadcom's terms ask for this beside its firmware.
$(OUT)/LICENCE.txt:
	cp $(DEBIAN)/usr/share/doc/raspi-firmware/copyright $@
