# SPDX-License-Identifier: Apache-2.0
KERNEL_PATCHES := $(wildcard patches/*.patch)
