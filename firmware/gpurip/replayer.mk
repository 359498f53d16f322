# SPDX-License-Identifier: Apache-2.0
# The replayer's service, for a secure payload: its sources, their flags, and its data. The image's
# firmware needs SIGNING_KEY and RECORDINGS.

SOURCE_PACKAGES += lz4
LZ4 := $(SOURCES)/lz4/lib
GPURIP_SERVICE := $(wildcard $(addprefix ../gpurip/,service/*.c core/*.c) ../platform/recording/core/*.c) \
  ../gpurip/freestanding_lz4.c ../gpurip/preemption_timer.c
GPURIP_FLAGS := -I../gpurip/core -I../platform/recording/core -I../secure/core -I$(LZ4)
GPURIP_DATA = lab_key=$(SIGNING_KEY) built_in=$(OUT)/built-in

# As service/service.c reads them.
$(OUT)/built-in:
	@mkdir -p $(@D)
	@for each in $(wildcard $(RECORDINGS)/*.rec); do \
	  printf '%s\0%010d' $$(basename $$each .rec) $$(stat -c %s $$each); cat $$each; done >$@
