# SPDX-License-Identifier: Apache-2.0
name: stock-smoke
description: Checks that the stock image boots on both cores, with a read-only root and a writable /tmp.
experiment: shell
board: {kind: virt}
image: stock
timeout_s: 180
params:
  commands:
    - test "$(uname -m)" = aarch64
    - boardyard metric cores $(nproc) count
    - if touch /written 2>/dev/null; then echo "the root is writable" >&2; exit 1; fi
    - seq 1000 > numbers && gzip -c numbers | gunzip | cmp - numbers
expect:
  cores: {min: 2}
