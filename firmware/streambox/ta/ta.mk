# SPDX-License-Identifier: Apache-2.0
# The trusted application, built with Debian's kit for its OP-TEE on QEMU.

BUILD_PACKAGES += optee-os-dev
KIT := $(DEBIAN)/usr/lib/optee-os-dev/vexpress-qemu_armv8a
UUID := 5b7c1e0a-93d4-4f62-a81b-6e27c590d34f
TA := $(ROOT)/usr/lib/optee_armtz/$(UUID).ta
TA_SIZES := $(ROOT)/usr/share/streambox/sizes

SOURCE_PACKAGES += libsodium mbedtls
SODIUM := $(SOURCES)/libsodium/src/libsodium
SODIUM_OBJECTS := $(addprefix $(SODIUM)/,sodium/utils.o crypto_verify/sodium/verify.o \
  $(addprefix crypto_stream/chacha20/,stream_chacha20.o ref/chacha20_ref.o) \
  $(addprefix crypto_onetimeauth/poly1305/,onetimeauth_poly1305.o donna/poly1305_donna.o) \
  crypto_aead/chacha20poly1305/sodium/aead_chacha20poly1305.o \
  $(addprefix crypto_generichash/blake2b/ref/,generichash_blake2b.o blake2b-ref.o blake2b-compress-ref.o))

# The kit's own Mbed TLS leaves the processor's SHA-256 instructions unused.
MBEDTLS := $(SOURCES)/mbedtls
MBEDTLS_FLAGS := -I$(MBEDTLS)/include -Ita -DMBEDTLS_CONFIG_FILE='"hash_config.h"'

CODE_FLAGS := -O2 -fpic -ffreestanding -fbuiltin -fstack-protector-strong -mno-outline-atomics \
  -fno-asynchronous-unwind-tables -fno-unwind-tables -ffunction-sections $(NO_PATHS)
TA_FLAGS = $(CODE_FLAGS) -DARM64=1 -DTRACE_LEVEL=0 -Iinclude -I$(SODIUM)/include $(MBEDTLS_FLAGS) \
  -nostdinc -isystem $(KIT)/include -isystem $(shell $(CC) -print-file-name=include)

$(SODIUM)/%.o: $(SODIUM)/%.c
	@$(CC) $(CODE_FLAGS) -O3 -fvisibility=hidden -U_FORTIFY_SOURCE -DCONFIGURED=1 -DHAVE_TI_MODE \
	  -DNATIVE_LITTLE_ENDIAN -DHAVE_INLINE_ASM -DHAVE_WEAK_SYMBOLS -DSODIUM_STATIC \
	  -I$(SODIUM)/include/sodium -c $< -o $@

$(OUT)/sha256.o:
	@$(CC) $(CODE_FLAGS) $(MBEDTLS_FLAGS) -march=armv8-a+crypto -fvisibility=hidden -U_FORTIFY_SOURCE \
	  -c $(MBEDTLS)/library/sha256.c -o $@

$(OUT)/ta/%.o: %.c
	@echo "  CC      $<"; mkdir -p $(@D)
	@$(CC) $(TA_FLAGS) -std=gnu11 -Wall -Wextra -Werror -c $< -o $@

$(OUT)/ta/header.o:
	@mkdir -p $(@D)
	@$(CC) $(TA_FLAGS) -c $(KIT)/src/user_ta_header.c -o $@

$(OUT)/ta.lds:
	@$(CC) -E -P -DARM64 -x c $(KIT)/src/ta.ld.S -o $@

$(OUT)/ta.symbols:
	@echo '{ __elf_phdr_info; trace_ext_prefix; trace_level; ta_head; };' >$@

$(OUT)/data-plane.elf: $(patsubst %.c,$(OUT)/ta/%.o,$(DATA_PLANE) ta/entry.c ta/platform.c ta/sodium.c) \
  $(SODIUM_OBJECTS) $(OUT)/sha256.o
$(OUT)/empty.elf: $(OUT)/ta/ta/empty.o
$(OUT)/data-plane.elf $(OUT)/empty.elf: $(OUT)/ta/ta/lifetime.o $(OUT)/ta/header.o $(OUT)/ta.lds $(OUT)/ta.symbols
	@echo "  LD      $(@F)"
	@$(CC) -nostdlib -pie -s -T $(OUT)/ta.lds $(filter %.o,$^) -L$(KIT)/lib -o $@ \
	  -Wl,-e__ta_entry,--gc-sections,--build-id=none,-z,max-page-size=4096,--dynamic-list=$(OUT)/ta.symbols \
	  -Wl,--start-group -lutee -lutils -lmbedtls -lgcc -Wl,--end-group

# Debian's OP-TEE trusts only the key in its kit. Unlike PSS, this padding gives the same bytes each time.
$(TA): $(OUT)/data-plane.elf
	@echo "  SIGN    $(@F)"; mkdir -p $(@D)
	@$(PYTHON) $(KIT)/scripts/sign_encrypt.py sign-enc --key $(KIT)/keys/default.pem --uuid $(UUID) \
	  --algo TEE_ALG_RSASSA_PKCS1_V1_5_SHA256 --in $< --out $@ 2>$(OUT)/signing.log || \
	  { cat $(OUT)/signing.log; false; }

# Bytes of code and data: of the application, and of one that does nothing.
$(TA_SIZES): $(OUT)/data-plane.elf $(OUT)/empty.elf
	@mkdir -p $(@D)
	@$(CROSS_COMPILE)size $^ | sed 1d | while read -r text data rest; do echo $$((text + data)); done >$@
