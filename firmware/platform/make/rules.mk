# SPDX-License-Identifier: Apache-2.0
# Gives meaning to one system.mk, in whose folder it runs. See docs/reference/firmware.md.

PLATFORM := $(patsubst %/make/rules.mk,%,$(lastword $(MAKEFILE_LIST)))
# WORK holds a copy of the sources, and is deleted after the build.
OUT := $(WORK)/out
DEBIAN := $(WORK)/debian
SOURCES := $(WORK)/sources
ROOT := $(RESULT)/root

CC := $(CROSS_COMPILE)gcc
NO_PATHS := -ffile-prefix-map=$(WORK)/=
CFLAGS := -std=c11 -D_GNU_SOURCE -O2 -Wall -Wextra -Werror $(NO_PATHS)
LIBRARY_FOLDERS := $(addsuffix /usr/lib,$(ROOT) $(USED:=/root)) $(DEBIAN)/usr/lib/aarch64-linux-gnu
# The board's C library is newer than the compiler's, and Debian's libraries may rely on that.
LDFLAGS := -s -Wl,--allow-shlib-undefined $(addprefix -L,$(LIBRARY_FOLDERS))

include system.mk

.DELETE_ON_ERROR:
.PHONY: describe root part modules

DECLARED := KERNEL_CONFIG KERNEL_PATCHES KERNEL_MODULES MODULES BOOT_MODULES PROGRAMS LIBRARIES \
  INSTALL FILES PACKAGES USES ONLY_IN BUILD_PACKAGES SOURCE_PACKAGES WHEELS TOOLS IMAGES
describe:
	$(foreach name,$(DECLARED) $(filter $(IMAGES:=.%),$(.VARIABLES)),$(info declared $(name) $($(name))))

root: $(PROGRAMS:%=$(ROOT)/usr/bin/%) $(LIBRARIES:%=$(ROOT)/usr/lib/%.so) $(INSTALL) \
  $(if $(MODULES),modules)

part: $($(IMAGE).$(PART))
	@cp $< $(RESULT)/$(PART)

INCLUDES := $(addprefix -I,include $(USES:%=$(PLATFORM)/../%/include))

# $(call binary,NAME,FILE,FLAGS,PREREQUISITES)
define binary
$(2): $(patsubst %,$(OUT)/$(1)/%.o,$(subst ../,up/,$($(1).sources))) | $(4)
	$$(if $$^,,$$(error Give $(1).sources in system.mk))
	@echo "  LD      $(1)"; mkdir -p $$(@D)
	@$(CC) $(LDFLAGS) $(3) $($(1).flags) $$^ $($(1).libs) -o $$@
$(foreach source,$($(1).sources),$(eval $(call object,$(1),$(source),$(3))))
endef

# $(call object,NAME,SOURCE,FLAGS)
define object
$(OUT)/$(1)/$(subst ../,up/,$(2)).o: $(2)
	@echo "  CC      $(2)"; mkdir -p $$(@D)
	@$(CC) $(CFLAGS) $(INCLUDES) -idirafter $(DEBIAN)/usr/include $(3) $($(1).flags) -c $$< -o $$@
endef

$(foreach name,$(LIBRARIES),$(eval $(call binary,$(name),$(ROOT)/usr/lib/$(name).so,-fPIC -shared)))
$(foreach name,$(PROGRAMS),$(eval $(call binary,$(name),$(ROOT)/usr/bin/$(name),,\
  $(LIBRARIES:%=$(ROOT)/usr/lib/%.so))))

# One build for all of a system's modules, so that they can call each other.
modules:
	@test -f Kbuild || echo 'obj-m := $(MODULES:=/)' >Kbuild
	@$(MAKE) -C $(KERNEL)/headers ARCH=arm64 M=$(CURDIR) modules \
	  KCFLAGS='-Werror $(NO_PATHS) $(INCLUDES:-I%=-I$(CURDIR)/%)' \
	  KBUILD_EXTRA_SYMBOLS='$(wildcard $(USED:=/Module.symvers))'
	@install -D -m 644 -t $(ROOT)/usr/lib/modules/$$(cat $(KERNEL)/headers/include/config/kernel.release)/extra \
	  $$(sed 's/\.o$$/.ko/' modules.order)
	@cp Module.symvers $(RESULT)
