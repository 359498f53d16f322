# SPDX-License-Identifier: Apache-2.0
UNDER_TEST += client/gpu.c client/gpu_shim.c \
  $(addprefix ../gpurip/,core/nano.c core/registers.c core/space.c preemption_timer.c tests/fake_gpu.c)
build/codry/tests/%: LIBRARIES := $(addprefix -I,codry/include gpurip/core gpurip/include gpurip/tests) \
  -DGPU_POOL_BYTES=0x40000 -l:liblz4.a -l:libsodium.a
build/codry/tests/test_shims: LIBRARIES += $(wildcard codry/cloud/*.c) codry/tests/mock_world.c \
  -Wl,--wrap=port_write -l:liblz4.a
codry/tests/fuzz_gpu_shim: FUZZ_RUNS = 2000
