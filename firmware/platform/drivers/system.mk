# SPDX-License-Identifier: Apache-2.0
# Drivers for the virtual board's own devices: each NAME.c here is a module that loads at boot.
BOOT_MODULES := $(basename $(wildcard *.c))
MODULES := $(if $(BOOT_MODULES),.)
