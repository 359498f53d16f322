# SPDX-License-Identifier: GPL-2.0
ccflags-y := -Werror
obj-y := board.o hand_off.o meter.o services.o settings.o switch.o
obj-$(CONFIG_TRANSKERNEL_COLD_PATHS) += cold_paths.o
