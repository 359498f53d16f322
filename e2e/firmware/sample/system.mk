# SPDX-License-Identifier: Apache-2.0
MODULES := module
BOOT_MODULES := sample

LIBRARIES := libsample
libsample.sources := root_of.c
libsample.libs := -lm

PROGRAMS := sample
sample.sources := main.c
sample.libs := -lsample -lz
BUILD_PACKAGES := zlib1g-dev zlib1g
PACKAGES := zlib1g

FILES := root
