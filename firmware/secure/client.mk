# SPDX-License-Identifier: Apache-2.0
# For a Linux program that calls a service. In a system.mk:
#
#   include $(PLATFORM)/../secure/client.mk
#   PROGRAMS := mine
#   mine.sources := main.c   # includes <tee_client_api.h>
#   mine.libs := -lteec
#
# Add to these two with +=, or include this after them.

BUILD_PACKAGES += optee-client-dev libteec2
PACKAGES += libteec2
