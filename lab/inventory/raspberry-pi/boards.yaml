# SPDX-License-Identifier: Apache-2.0
# Two worked descriptions. labgrid loads them, but they have never run on physical hardware.
# Their images are lab-rpi3 and lab-rpi4, which docs/reference/real-boards.md describes.
boards:
  # An SD mux writes the whole card, and the Pi's firmware starts Linux by itself.
  - name: rpi3-1
    kind: rpi3
    environment: rpi3.yaml
    address: 192.0.2.31/24
    bootloader: null
    flashing: {method: sd-mux}
    timeouts: {boot_s: 180}

  # U-Boot stays on the SD card, and writes images to a USB disk.
  - name: rpi4-1
    kind: rpi4
    place: rpi4-1  # or `environment: rpi4.yaml`, which also slows typing down
    address: 192.0.2.41/24
    console: ttyAMA0,115200
    bootloader: {prompt: "U-Boot> ", boot_command: run bootcmd_usb0}
    flashing:
      method: uboot-tftp
      interface: usb
      load_address: 0x10000000
      server: 192.0.2.1
      setup: [usb start]
      tftp_dir: /srv/tftp
