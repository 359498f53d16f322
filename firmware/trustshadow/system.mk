# SPDX-License-Identifier: Apache-2.0
USES := secure

IMAGES := lab-trustshadow
lab-trustshadow.summary := The lab image with TrustShadow's runtime in its secure world, sqlite3 and nginx
lab-trustshadow.firmware.needs := SIGNING_KEY

ONLY_IN := lab-trustshadow
MODULES := module
BOOT_MODULES := trustshadow_zone
FILES := root

PROGRAMS := trustshadow trustshadow-hostile shadow-victim shadow-bench
trustshadow.sources := $(wildcard proxy/*.[cS])
# It starts anew at each exec, and must leave the low addresses to static programs.
trustshadow.flags := -static-pie -pthread
trustshadow-hostile.sources := $(trustshadow.sources) hostile/tampering.c
trustshadow-hostile.flags := $(trustshadow.flags) -Wl,--wrap=serve,--wrap=signals_hand_over
shadow-victim.sources := programs/victim.c
shadow-bench.sources := programs/bench.c

# nginx's own package would bring in iproute2 and systemd's helpers.
PACKAGES := sqlite3 apache2-utils libpcre2-8-0 libssl3t64 libcrypt1 zlib1g
BUILD_PACKAGES := nginx
INSTALL := $(ROOT)/usr/bin/nginx $(ROOT)/usr/share/trustshadow/runtime-lines

$(ROOT)/usr/bin/nginx:
	@install -D $(DEBIAN)/usr/sbin/nginx $@

# All that runs in the secure world but libsodium and libfdt, less comments and blank lines.
$(ROOT)/usr/share/trustshadow/runtime-lines: $(wildcard service/* core/* include/* \
  $(addprefix ../secure/,kernel/*.[chS] core/* boards/virt/* include/secure/*))
	@mkdir -p $(@D)
	@cat $^ | grep -cvE '^\s*(//.*)?$$' >$@

SECURE_PAYLOADS := runtime
runtime.image := lab-trustshadow
runtime.board := virt
runtime.measured := $(wildcard service/*.[cS] core/*.c)
runtime.data = lab_key=$(SIGNING_KEY)
runtime.flags := -D_GNU_SOURCE -Icore -I../secure/core -I../secure/kernel
include $(PLATFORM)/../secure/payload.mk
