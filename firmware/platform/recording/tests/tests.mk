# SPDX-License-Identifier: Apache-2.0
RECORDING_TESTS := build/platform/recording/tests
$(RECORDING_TESTS)/%: LIBRARIES := -l:liblz4.a -l:libsodium.a

# The fuzzer starts afresh each time, from the vectors as files.
.PHONY: $(RECORDING_TESTS)/seeds
$(RECORDING_TESTS)/seeds: $(RECORDING_TESTS)/test_vectors
	@rm -rf $@ && mkdir $@ && $< $@
platform/recording/tests/fuzz_recording: $(RECORDING_TESTS)/seeds
platform/recording/tests/fuzz_recording: FUZZ_OPTIONS = -max_len=8192 $(RECORDING_TESTS)/seeds
platform/recording/tests/fuzz_recording: FUZZ_RUNS = 300000
