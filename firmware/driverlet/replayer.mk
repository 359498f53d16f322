# SPDX-License-Identifier: Apache-2.0
# The replayer, for the secure payload of any system that USES driverlet. Its firmware needs
# SIGNING_KEY and RECORDINGS, and its flags -I../driverlet/core.

DRIVERLET_REPLAYER = $(wildcard ../driverlet/core/*.c) ../driverlet/services/port.c $(SECURE_RECORDING)
DRIVERLET_SERVICES := ../driverlet/services/disk.c ../driverlet/services/bench.c
DRIVERLET_DATA = lab_key=$(SIGNING_KEY) templates=$(OUT)/templates

# Each template after its size, in ten decimal digits.
$(OUT)/templates:
	@mkdir -p $(@D)
	@for each in $(wildcard $(RECORDINGS)/*.rec); do printf %010d $$(stat -c %s $$each); cat $$each; done >$@
