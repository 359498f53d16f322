# SPDX-License-Identifier: Apache-2.0
# Checks of the C code on the host. clang and clang-format are taken from PATH; to fetch them:
#   PATH="$(PYTHONPATH=../lab python3 -m boardyard_lab.debian checks):$PATH" make test lint

CLANG ?= clang
CFLAGS := -std=c11 -D_GNU_SOURCE -O1 -g -Wall -Wextra -Werror -fno-sanitize-recover=all
FUZZ_RUNS ?= 300000
# Before version 16, clang's ASan crashes at random where the kernel randomises 32 address bits.
SANITIZE := -fsanitize=address,undefined -no-pie

RUNNER := platform/runner
PARSERS := $(RUNNER)/frame.c $(RUNNER)/report.c
HEADERS := $(wildcard $(RUNNER)/*.h $(RUNNER)/tests/*.h)
UNITS := $(basename $(notdir $(wildcard $(RUNNER)/tests/test_*.c)))
FUZZERS := $(basename $(notdir $(wildcard $(RUNNER)/tests/fuzz_*.c)))
C_FILES = git ls-files -z ':/*.c' ':/*.h'

.PHONY: test lint format clean $(UNITS) $(FUZZERS)

test: $(UNITS) $(FUZZERS)

$(UNITS): %: build/%
	$<

$(FUZZERS): %: build/%
	$< -seed=1 -runs=$(FUZZ_RUNS) -max_len=1500 -dict=$(RUNNER)/tests/words.dict \
	  -artifact_prefix=build/ >build/$@.log 2>&1 || { tail -40 build/$@.log; exit 1; }
	@tail -1 build/$@.log

build/fuzz_%: SANITIZE += -fsanitize=fuzzer
build/%: $(RUNNER)/tests/%.c $(PARSERS) $(HEADERS) Makefile
	@mkdir -p build
	$(CLANG) $(CFLAGS) $(SANITIZE) -I$(RUNNER) $< $(PARSERS) -o $@

lint:
	$(C_FILES) | xargs -0 clang-format --dry-run --Werror

format:
	$(C_FILES) | xargs -0 clang-format -i

clean:
	rm -rf build
