# SPDX-License-Identifier: Apache-2.0
UNDER_TEST += preemption_timer.c tests/fake_gpu.c tests/specimen.c ../secure/core/format.c \
  $(addprefix ../,$(wildcard platform/recording/core/*.c))
build/gpurip/tests/%: LIBRARIES := -Igpurip/include -Iplatform/recording/core -Isecure/core \
  -l:liblz4.a -l:libsodium.a
build/gpurip/tests/test_service: LIBRARIES += -Isecure/include gpurip/service/service.c

# It takes any signature, or no mutation would get past that.
build/gpurip/tests/fuzz_replayer: LIBRARIES += -Wl,--wrap=recording_check_signature
.PHONY: build/gpurip/tests/seeds
build/gpurip/tests/seeds: build/gpurip/tests/test_replayer
	@rm -rf $@ && mkdir -p $@ && $< $@/sound
gpurip/tests/fuzz_replayer: build/gpurip/tests/seeds
gpurip/tests/fuzz_replayer: FUZZ_OPTIONS = -max_len=5000 build/gpurip/tests/seeds
gpurip/tests/fuzz_replayer: FUZZ_RUNS = 20000
