# SPDX-License-Identifier: Apache-2.0
# Links the secure kernel and a system's services into an image's boot firmware. In a system.mk:
#
#   USES := secure platform/recording
#   IMAGES := mine
#   SECURE_PAYLOADS := vault
#   vault.image := mine                    # whose firmware this becomes
#   vault.board := rpi3                    # or virt
#   vault.sources = service.c $(SECURE_RECORDING)
#   vault.measured := $(wildcard core/*.c) # more sources, whose size is counted apart
#   vault.data = key=$(SIGNING_KEY)        # files, for SECURE_DATA(key). Your rules may make them
#   vault.flags := -Icore
#   include $(PLATFORM)/../secure/payload.mk # last, since it adds to mine.firmware.needs
#
# NAME.elf, NAME.map and NAME.sizes are made in $(OUT), and kept beside the built firmware.

SECURE := ../secure
# All but unpacking dumps, which needs LZ4.
SECURE_RECORDING := $(filter-out %/dump.c,$(wildcard ../platform/recording/core/*.c))
include $(SECURE)/freestanding.mk

SECURE_CFLAGS = $(FREESTANDING) -std=c11 -O2 -g -Wall -Wextra -Werror -I$(SECURE_LIBRARIES)/include
# Of the kernel, only its own files see more than include/.
KERNEL_FLAGS := $(addprefix -I$(SECURE)/,include core kernel) -fno-tree-loop-distribute-patterns
SERVICE_FLAGS := $(addprefix -I,include $(USES:%=../%/include) ../platform/recording/core)

virt.load_address := 0x0e100000
virt.fip_offset := 256K
rpi3.load_address := 0x10100000
rpi3.fip_offset := 128K

# $(call secure-objects,NAME,GROUP,SOURCES,FLAGS) gives the objects, and makes their rules.
secure-objects = $(foreach source,$(3),$(call secure-object,$(OUT)/$(1)/$(2)/$(subst /,-,$(source:../%=%)).o,$(source),$(4)))
secure-object = $(1)$(eval $(secure-compile))
define secure-compile
$(1): $(2)
	@echo "  CC      $(2)"; mkdir -p $$(@D)
	@$(CC) $$(SECURE_CFLAGS) $(3) -c $$< -o $$@
endef

# $(call secure-data,NAME,SYMBOL FILE)
secure-data = $(call secure-file,$(OUT)/$(1)/data/$(word 1,$(2)).o,$(word 1,$(2)),$(word 2,$(2)))
secure-file = $(1)$(eval $(secure-embed))
define secure-embed
$(1): $(3)
	@echo "  DATA    $(2)"; mkdir -p $$(@D)
	@$(CC) -DNAME=$(2) -DNAME_END=$(2)_end -DFILE='"$(3)"' -c $(SECURE)/data.S -o $$@
endef

# $(call secure-payload,NAME,IMAGE,BOARD)
define secure-payload
$(if $($(3).load_address),,$(error Set $(1).board to virt or rpi3))
$(if $(filter $(2),$(IMAGES)),,$(error Set $(1).image to one of IMAGES))
$(2).firmware := $(OUT)/$(1).firmware
$(2).firmware.needs += TFA_BUILT=platform/trustzone:$(3) SECURE_LIBRARIES=secure:libraries

$(OUT)/$(1).elf: \
  $(call secure-objects,$(1),kernel,$(sort $(wildcard $(addprefix $(SECURE)/,kernel/*.[cS] core/*.c boards/$(3)/*.c))),$(KERNEL_FLAGS)) \
  $(call secure-objects,$(1),measured,$($(1).measured),$(SERVICE_FLAGS) -fno-merge-constants $($(1).flags)) \
  $(call secure-objects,$(1),services,$($(1).sources),$(SERVICE_FLAGS) $($(1).flags)) \
  $(foreach pair,$($(1).data),$(call secure-data,$(1),$(subst =, ,$(pair))))
	@echo "  LD      $(1)"
	@$(CC) -nostdlib -static -no-pie -Wl,--gc-sections,--build-id=none,--fix-cortex-a53-843419 \
	  -Wl,--defsym=load_address=$($(3).load_address),-Map=$(OUT)/$(1).map,-z,max-page-size=4096 \
	  -T $(SECURE)/kernel/payload.ld $$^ -L$(SECURE_LIBRARIES) -lsodium -lfdt -lgcc -o $$@

$(OUT)/$(1).sizes: $(OUT)/$(1).elf
	@$(CROSS_COMPILE)nm --radix=d $$< | sed -n 's/^0*\([0-9][0-9]*\) A \(.*_bytes\)$$$$/\2 \1/p' | tee $$@

$(OUT)/$(1).firmware: $(OUT)/$(1).elf $(OUT)/$(1).sizes
	@$(CROSS_COMPILE)objcopy -O binary $$< $$@.payload
	@$(TFA_BUILT)/fiptool update --tos-fw $$@.payload --out $$@.fip $(TFA_BUILT)/fip.bin
	@cp $(TFA_BUILT)/bl1.bin $$@
	@dd if=$$@.fip of=$$@ bs=$($(3).fip_offset) seek=1 status=none
	@cp $$^ $(OUT)/$(1).map $(RESULT)
endef

$(foreach name,$(SECURE_PAYLOADS),\
  $(eval $(call secure-payload,$(name),$(strip $($(name).image)),$(strip $($(name).board)))))
