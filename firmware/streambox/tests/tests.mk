# SPDX-License-Identifier: Apache-2.0
STREAMBOX_TESTS := build/streambox/tests
UNDER_TEST += $(patsubst streambox/%,%,$(wildcard streambox/kernels/*.c)) linux/platform.c
$(STREAMBOX_TESTS)/%: LIBRARIES := -Istreambox/include -l:libsodium.a -pthread
$(STREAMBOX_TESTS)/test_kernels: SOURCES := $(wildcard streambox/kernels/*.c)
$(STREAMBOX_TESTS)/test_uarrays: SOURCES := streambox/core/uarrays.c streambox/linux/platform.c
$(STREAMBOX_TESTS)/test_columns: SOURCES := streambox/core/columns.c
$(STREAMBOX_TESTS)/fuzz_plan: SOURCES := streambox/control/plan.c
streambox/tests/fuzz_plan: FUZZ_RUNS = 100000
streambox/tests/fuzz_plane: FUZZ_RUNS = 5000
streambox/tests/fuzz_plane: FUZZ_OPTIONS = -len_control=0
