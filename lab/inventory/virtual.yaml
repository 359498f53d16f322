# SPDX-License-Identifier: Apache-2.0
# The boards of a lab with no hardware. docs/reference/virtual-boards.md lists every key.
boards:
  - name: hetero-1
    kind: hetero
    virtual: {}
  - name: hetero-2
    kind: hetero
    virtual: {}
  - name: host
    kind: host
  - name: rpi3-1
    kind: rpi3
    virtual: {}
  - name: virt-1
    kind: virt
    virtual: {cores: 2, memory_mib: 1024, disk_mib: 2048}
    meter: {type: virtual}
  - name: virt-2
    kind: virt
    virtual: {cores: 2, memory_mib: 1024, disk_mib: 2048}
    meter: {type: virtual}
