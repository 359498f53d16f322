# SPDX-License-Identifier: Apache-2.0
name: virtual-pi-smoke
description: Checks that the virtual Pi boots on four cores, and keeps what is written to its card and its stick.
experiment: shell
board: {kind: rpi3}
timeout_s: 180
params:
  commands:
    - boardyard metric cores $(nproc) count
    - head -c 65536 /dev/urandom > given
    - until [ -b /dev/mmcblk0 ] && [ -b /dev/sda ]; do sleep 0.1; done
    - for disk in mmcblk0 sda; do dd if=given of=/dev/$disk bs=64k seek=9 oflag=direct &&
      dd if=/dev/$disk bs=64k skip=9 count=1 iflag=direct | cmp - given || exit; done
expect:
  cores: {min: 4}
