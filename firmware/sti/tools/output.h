// SPDX-License-Identifier: Apache-2.0
/* Each prints one line of JSON. */
#ifndef STI_OUTPUT_H
#define STI_OUTPUT_H

#include "../include/sti.h"

void print_info(const struct sti *engine);
void print_plan(const struct sti *engine, const struct sti_plan *plan, bool is_timed);
void print_tokens(const struct sti_tokens *tokens);
void print_result(const struct sti *engine, const struct sti_plan *plan,
                  const struct sti_result *result, int64_t deadline_ns);
void print_peak_memory(void);

#endif
