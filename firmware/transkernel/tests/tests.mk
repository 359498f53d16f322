# SPDX-License-Identifier: Apache-2.0
build/transkernel/tests/%: LIBRARIES := -Itranskernel/include
transkernel/tests/fuzz_translator: FUZZ_RUNS = 10000
