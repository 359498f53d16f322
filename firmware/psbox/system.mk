# SPDX-License-Identifier: Apache-2.0
USES := platform/drivers
KERNEL_PATCHES := $(wildcard patches/*.patch)
MODULES := .
BOOT_MODULES := psbox

LIBRARIES := libpsbox
libpsbox.sources := lib/psbox.c

PROGRAMS := psbox psbox-waves
psbox.sources := $(wildcard tools/*.c)
psbox.libs := -lpsbox
psbox-waves.sources := $(wildcard waves/*.c)
psbox-waves.flags := -fcx-limited-range
psbox-waves.libs := -lpsbox -lm

# The experiments' apps and rivals.
PACKAGES := zstd xz-utils
