# SPDX-License-Identifier: Apache-2.0
# Drivers for the virtual board's own devices, and any board's meter.
MODULES := .
BOOT_MODULES := board_clock board_meter board_radio
FILES := root
