# SPDX-License-Identifier: Apache-2.0
UNDER_TEST += tests/mock_world.c
build/enigma/tests/%: LIBRARIES := -Ienigma/include -l:libsodium.a
enigma/tests/fuzz_requests: FUZZ_RUNS = 1500
enigma/tests/fuzz_requests: FUZZ_OPTIONS = -len_control=0 -max_len=400
