# SPDX-License-Identifier: Apache-2.0
# libsodium and libfdt, unmodified. As a step of their own, a change to a service does not rebuild them.

SOURCE_PACKAGES += libsodium arm-trusted-firmware
SODIUM := $(SOURCES)/libsodium/src/libsodium
FDT := $(SOURCES)/arm-trusted-firmware

SODIUM_SOURCES := sodium/utils.c crypto_verify/sodium/verify.c \
  crypto_hash/sha256/cp/hash_sha256_cp.c crypto_hash/sha512/cp/hash_sha512_cp.c \
  crypto_auth/hmacsha256/auth_hmacsha256.c \
  crypto_core/ed25519/ref10/ed25519_ref10.c crypto_core/hchacha20/core_hchacha20.c \
  $(addprefix crypto_sign/,crypto_sign.c ed25519/sign_ed25519.c $(addprefix ed25519/ref10/,keypair.c open.c sign.c)) \
  $(addprefix crypto_scalarmult/,crypto_scalarmult.c curve25519/scalarmult_curve25519.c curve25519/ref10/x25519_ref10.c) \
  $(addprefix crypto_stream/chacha20/,stream_chacha20.c ref/chacha20_ref.c) \
  $(addprefix crypto_onetimeauth/poly1305/,onetimeauth_poly1305.c donna/poly1305_donna.c) \
  crypto_aead/chacha20poly1305/sodium/aead_chacha20poly1305.c \
  crypto_aead/xchacha20poly1305/sodium/aead_xchacha20poly1305.c \
  $(addprefix crypto_generichash/,crypto_generichash.c $(addprefix blake2b/ref/,generichash_blake2b.c blake2b-ref.c blake2b-compress-ref.c)) \
  crypto_kx/crypto_kx.c
SODIUM_FLAGS := -DCONFIGURED=1 -DHAVE_TI_MODE -DNATIVE_LITTLE_ENDIAN -DHAVE_INLINE_ASM \
  -DHAVE_WEAK_SYMBOLS -I$(SODIUM)/include/sodium

.PHONY: libraries
libraries: $(RESULT)/libsodium.a $(RESULT)/libfdt.a
	@mkdir -p $(RESULT)/include/sodium
	@cp $(SODIUM)/include/sodium/*.h $(RESULT)/include/sodium
	@cp $(FDT)/include/lib/libfdt/*.h $(RESULT)/include

$(RESULT)/libsodium.a: $(SODIUM_SOURCES:%.c=$(SODIUM)/%.o)
$(RESULT)/libfdt.a: $(addprefix $(FDT)/lib/libfdt/,fdt.o fdt_ro.o fdt_rw.o fdt_wip.o)
$(RESULT)/%.a:
	@$(CROSS_COMPILE)ar rcsD $@ $^

$(SODIUM)/%.o: $(SODIUM)/%.c
	@$(CC) $(FREESTANDING) -Os $(SODIUM_FLAGS) -c $< -o $@

$(FDT)/%.o: $(FDT)/%.c
	@$(CC) $(FREESTANDING) -Os -I$(FDT)/include/lib/libfdt -c $< -o $@
