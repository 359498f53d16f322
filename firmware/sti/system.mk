# SPDX-License-Identifier: Apache-2.0
LIBRARIES := libsti
libsti.sources := $(wildcard core/*.c kernels/*.c lib/*.c)
libsti.flags := -fvisibility=hidden -pthread
libsti.libs := -lm

PROGRAMS := sti
sti.sources := $(wildcard tools/*.c)
sti.libs := -lsti
