# SPDX-License-Identifier: Apache-2.0
# The flat binary. It borrows the secure kernel's strings, formatting, heap and system registers.

SODIUM := $(SOURCES)/libsodium/src/libsodium
BARE_FLAGS = $(FREESTANDING) -Os -I$(SODIUM)/include -I$(LZ4)
BARE_OWN := $(wildcard baremetal/*.[cS]) $(CORE) preemption_timer.c \
  $(addprefix ../secure/,kernel/bulk.S kernel/string.c core/format.c core/heap.c)
BARE_SODIUM := $(addprefix $(SODIUM)/,sodium/utils.c crypto_verify/sodium/verify.c \
  crypto_hash/sha512/cp/hash_sha512_cp.c crypto_core/ed25519/ref10/ed25519_ref10.c \
  crypto_sign/ed25519/ref10/open.c crypto_sign/ed25519/ref10/sign.c)

# $(call bare-objects,SOURCES,FLAGS) gives the objects, and makes their rules.
bare-objects = $(foreach source,$(1),$(call bare-object,$(OUT)/baremetal/$(subst /,-,$(patsubst ../%,%,$(source:$(SOURCES)/%=%))).o,$(source),$(2)))
bare-object = $(1)$(eval $(bare-compile))
define bare-compile
$(1): $(2)
	@mkdir -p $$(@D)
	@$(CC) $(BARE_FLAGS) $(3) -c $$< -o $$@
endef

$(OUT)/baremetal.elf: \
  $(call bare-objects,$(BARE_OWN),-std=c11 -Wall -Wextra -Werror -fno-tree-loop-distribute-patterns -Iinclude -I../secure/kernel $(CORE_FLAGS)) \
  $(call bare-objects,$(BARE_SODIUM),-DCONFIGURED=1 -DHAVE_TI_MODE -DNATIVE_LITTLE_ENDIAN -DHAVE_INLINE_ASM -DHAVE_WEAK_SYMBOLS -I$(SODIUM)/include/sodium) \
  $(call bare-objects,freestanding_lz4.c,-O2)
	@echo "  LD      baremetal"
	@$(CC) -nostdlib -static -no-pie -Wl,--gc-sections,--build-id=none,--fix-cortex-a53-843419 \
	  -Wl,-z,max-page-size=4096,--no-warn-rwx-segments -T baremetal/program.ld $^ -lgcc -o $@

# The ELF file is for addr2line, and stays out of the root.
$(ROOT)/usr/share/gpurip/baremetal.bin: $(OUT)/baremetal.elf
	@mkdir -p $(@D)
	@$(CROSS_COMPILE)objcopy -O binary $< $@
	@cp $< $(RESULT)
