# SPDX-License-Identifier: Apache-2.0
# The sanitizers take many minutes to compile the unrolled vector kernels. So one test has those,
# without them, and the others have the scalar kernels.
build/sti/tests/test_kernels: SOURCES += $(wildcard sti/kernels/*.c) -g0
build/sti/tests/test_kernels: SANITIZE :=
build/sti/tests/test_engine build/sti/tests/fuzz_file: SOURCES += $(wildcard sti/lib/*.c) \
  sti/kernels/scalar.c sti/tests/sample.c -pthread
build/sti/tests/fuzz_plan_spec: SOURCES += sti/tools/arguments.c
sti/tests/fuzz_file: FUZZ_RUNS = 1000
sti/tests/fuzz_tokenizer: FUZZ_RUNS = 100000
