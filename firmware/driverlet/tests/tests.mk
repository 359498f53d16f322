# SPDX-License-Identifier: Apache-2.0
UNDER_TEST += tests/slow_board.c tests/specimens.c \
  $(filter-out %/dump.c,$(addprefix ../,$(wildcard platform/recording/core/*.c)))
build/driverlet/tests/%: LIBRARIES := -Idriverlet/include -Iplatform/recording/core -l:libsodium.a

# It takes any signature, or no mutation would get past that.
build/driverlet/tests/fuzz_replayer: LIBRARIES += -Wl,--wrap=recording_check_signature
.PHONY: build/driverlet/tests/seeds
build/driverlet/tests/seeds:
	@rm -rf $@ && mkdir -p $@ && cp driverlet/tests/templates/sd-*-*.rec $@
driverlet/tests/fuzz_replayer: build/driverlet/tests/seeds
driverlet/tests/fuzz_replayer: FUZZ_OPTIONS = -max_len=5000 build/driverlet/tests/seeds
driverlet/tests/fuzz_replayer: FUZZ_RUNS = 150000
