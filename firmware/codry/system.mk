# SPDX-License-Identifier: Apache-2.0
USES := secure gpurip platform/recording
include $(PLATFORM)/../secure/client.mk

IMAGES := codry-client codry-cloud
codry-client.summary := lab-gpurip with CoDry's GPUShim in its secure world
codry-client.firmware.needs := SIGNING_KEY RECORDINGS
codry-client.kernel_args := cma=128M
codry-cloud.summary := The GPU stack with CoDry's DriverShim, on a board that has no GPU
codry-cloud.kernel_args := cma=16M

ONLY_IN := $(IMAGES)
MODULES := module
FILES := root

include ../gpurip/replayer.mk
BUILD_PACKAGES += libsodium-dev liblz4-dev

PROGRAMS := codry
codry.sources := $(wildcard linux/*.c cloud/*.c core/*.c)
codry.flags := -O3
codry.libs := -lteec -l:libsodium.a -l:liblz4.a

SECURE_PAYLOADS := shim
shim.image := codry-client
shim.board := virt
shim.measured := $(wildcard service/*.c client/*.c core/*.c)
shim.sources := $(GPURIP_SERVICE)
shim.data = $(GPURIP_DATA)
shim.flags := $(GPURIP_FLAGS)
include $(PLATFORM)/../secure/payload.mk
