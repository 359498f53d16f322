# SPDX-License-Identifier: Apache-2.0
build/secure/tests/%: LIBRARIES := -Isecure/include
secure/tests/fuzz_messages: FUZZ_RUNS = 60000
