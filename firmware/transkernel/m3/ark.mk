# SPDX-License-Identifier: Apache-2.0
# ARK, as the flat binary that Linux loads into the M3's memory. Nothing of a kernel goes into it.

ARK_TOOLS := arm-linux-gnueabihf-
ARK_FLAGS := -std=c11 -O2 -Wall -Wextra -Werror -mcpu=cortex-m3 -mthumb -mfloat-abi=soft \
  -ffreestanding -fno-pie -fno-stack-protector -fno-unwind-tables -fno-tree-loop-distribute-patterns \
  -Icore -Iinclude -nostdlib -static -no-pie -Wl,--build-id=none,--no-warn-rwx-segments,-z,noexecstack

$(OUT)/ark.bin: $(wildcard m3/*.[cS] core/*.c)
	@echo "  CC      ark"
	@$(ARK_TOOLS)gcc $(ARK_FLAGS) -T m3/ark.ld $^ -o $(OUT)/ark.elf
	@$(ARK_TOOLS)objcopy -O binary $(OUT)/ark.elf $@
