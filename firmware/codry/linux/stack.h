// SPDX-License-Identifier: Apache-2.0
// The GPU stack, as a process on a GPU that is only /dev/codry.
#pragma once

#include <codry/driver.h>

enum stack_news { STACK_ASKS, STACK_IS_DONE, STACK_HAS_DIED, LINK_HAS_NEWS };

void stack_start(char **command);
// Kills it, if there is one. So does the program's end.
void stack_stop(void);

enum stack_news stack_await(struct codry_request *request);
void stack_answer(uint32_t answer);
