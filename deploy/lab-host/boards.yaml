# SPDX-License-Identifier: Apache-2.0
# This lab host's boards. No two hosts may use the same name.
# lab/inventory/raspberry-pi/ has worked descriptions of physical boards.
boards:
  - name: bench-virt-1
    kind: virt
    virtual: {cores: 2, memory_mib: 1024, disk_mib: 2048}
    meter: {type: virtual}
