// SPDX-License-Identifier: Apache-2.0
// Files that appear whole or not at all. A failure ends the program, which removes its drafts.
#pragma once

#include <stdio.h>

// Up to three. Each lies beside its path until then.
FILE *draft_open(const char *path);
void drafts_publish(void);
