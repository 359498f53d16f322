// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdint.h>

#define MOST_PATIENCE_S 86400

// A failure ends the program.
void run_cloud(int count, char **words); // from its own name on
void run_identify(void);
void run_carry(uint32_t patience_s);

_Noreturn void refuse_usage(void);
uint32_t number_in(const char *text, uint32_t least, uint32_t most);
