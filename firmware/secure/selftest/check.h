// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define CHECK(claim)                                                                               \
    ((claim) ? (void)0 : (printf("%s:%d: not so: %s\n", __FILE__, __LINE__, #claim), exit(1)))
