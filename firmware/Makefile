# SPDX-License-Identifier: Apache-2.0
# Checks of the C code on the host. clang and clang-format are taken from PATH; to fetch them:
#   PATH="$(PYTHONPATH=../lab python3 -m boardyard_lab.debian checks):$PATH" make test lint
#
# FOLDER/tests/test_*.c and fuzz_*.c are built with FOLDER/core/*.c, or with the sources that
# FOLDER/tests/tests.mk adds to UNDER_TEST.

CLANG ?= clang
CFLAGS := -std=c11 -D_GNU_SOURCE -O1 -g -Wall -Wextra -Werror -fno-sanitize-recover=all
FUZZ_RUNS ?= 300000
# Before version 16, clang's ASan crashes at random where the kernel randomises 32 address bits.
SANITIZE := -fsanitize=address,undefined -no-pie

TESTS := $(wildcard */tests platform/*/tests)
UNITS := $(basename $(wildcard $(TESTS:=/test_*.c)))
FUZZERS := $(basename $(wildcard $(TESTS:=/fuzz_*.c)))
# The lab's model of the GPU is C too.
V3D := ../lab/boardyard_lab/virtual/devices/v3d/core
FUZZERS += fuzz_v3d
C_FILES = git ls-files -z ':/*.c' ':/*.h'

.PHONY: test lint format clean $(UNITS) $(FUZZERS)

test: $(UNITS) $(FUZZERS)

$(UNITS): %: build/%
	$<

$(FUZZERS): %: build/%
	$< -seed=1 -runs=$(FUZZ_RUNS) -max_len=1500 $(addprefix -dict=,$(wildcard $(@D)/words.dict)) \
	  -timeout=120 -artifact_prefix=build/ $(FUZZ_OPTIONS) >$<.log 2>&1 || { tail -40 $<.log; exit 1; }
	@tail -1 $<.log

$(FUZZERS:%=build/%): SANITIZE += -fsanitize=fuzzer

# $(call tests-of,FOLDER)
define tests-of
UNDER_TEST := $(patsubst $(1)/%,%,$(wildcard $(1)/core/*.c))
-include $(1)/tests/tests.mk
build/$(1)/tests/%: SOURCES := $$(UNDER_TEST:%=$(1)/%)
build/$(1)/tests/%: $(1)/tests/%.c $(wildcard $(1)/*.[ch] $(1)/*/*.[ch]) Makefile
	@mkdir -p $$(@D)
	@$(CLANG) $(CFLAGS) $$(SANITIZE) -I$(1) -I$(1)/core $$< $$(SOURCES) $$(LIBRARIES) -lm -o $$@
endef
$(foreach tests,$(TESTS),$(eval $(call tests-of,$(tests:%/tests=%))))

fuzz_v3d: FUZZ_RUNS = 10000
fuzz_v3d: FUZZ_OPTIONS += -len_control=0
build/fuzz_v3d: ../lab/tests/gpu/fuzz_v3d.c $(wildcard $(V3D)/*.[ch]) Makefile
	@mkdir -p $(@D)
	@$(CLANG) $(CFLAGS) $(SANITIZE) -I$(V3D) $(filter %.c,$^) -lm -o $@

lint:
	$(C_FILES) | xargs -0 clang-format --dry-run --Werror

format:
	$(C_FILES) | xargs -0 clang-format -i

clean:
	rm -rf build
