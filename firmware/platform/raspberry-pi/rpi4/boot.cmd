# SPDX-License-Identifier: Apache-2.0
# The card and the USB disk may hold the same image, so no UUID can tell their roots apart.
if test "${devtype}" = usb; then setenv root /dev/sda2; else setenv root /dev/mmcblk0p2; fi
setenv bootargs "console=ttyAMA0,115200 root=${root} rootwait ro"
# The device tree is the card's, which the Pi's firmware has fitted to this board's RAM and chip.
load ${devtype} ${devnum}:${distro_bootpart} ${kernel_addr_r} kernel8.img && booti ${kernel_addr_r} - ${fdt_addr}
