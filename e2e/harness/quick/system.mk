# SPDX-License-Identifier: Apache-2.0
# A real image that builds in a second: the stock one's parts, after a program has compiled.
# The tests write stock.mk, which says where those parts lie.
include stock.mk

IMAGES := quick
quick.summary := The stock image, once main.c compiles
quick.kernel := $(STOCK_KERNEL)
quick.initrd := $(OUT)/initrd
quick.rootfs := $(STOCK_ROOTFS)
quick.kernel_args := quiet cryptomgr.notests kpti=0 flavour=$(file <flavour)

$(OUT)/initrd: main.c
	$(CC) $(CFLAGS) -c $< -o $(OUT)/main.o
	cp $(STOCK_INITRD) $@

# The same with inputs: their bytes follow its initrd, for tests to find. It is never booted.
IMAGES += quick-signed
quick-signed.summary := The stock image, with the lab's key and recordings in its initrd
quick-signed.kernel := $(STOCK_KERNEL)
quick-signed.initrd := $(OUT)/with-inputs
quick-signed.rootfs := $(STOCK_ROOTFS)
quick-signed.initrd.needs := SIGNING_KEY RECORDINGS

$(OUT)/with-inputs:
	cat $(STOCK_INITRD) $(SIGNING_KEY) $(sort $(wildcard $(RECORDINGS)/*.rec)) >$@
