# SPDX-License-Identifier: Apache-2.0
USES := secure
include $(PLATFORM)/../secure/client.mk

ONLY_IN := lab-secure
PACKAGES += tee-supplicant libzmq5
BUILD_PACKAGES += libzmq3-dev libzmq5 libsodium-dev libsodium23
FILES := root

DATA_PLANE := $(wildcard core/*.c kernels/*.c)

PROGRAMS := streambox
streambox.sources := $(DATA_PLANE) $(wildcard linux/*.c control/*.c)
streambox.flags := -DWITH_TEE -pthread
streambox.libs := -lteec -lzmq -lsodium

include ta/ta.mk
INSTALL := $(TA) $(TA_SIZES)
