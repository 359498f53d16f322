# SPDX-License-Identifier: Apache-2.0
trustshadow/tests/fuzz_manifest trustshadow/tests/fuzz_program: FUZZ_RUNS = 100000
