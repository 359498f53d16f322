// SPDX-License-Identifier: Apache-2.0
// Each takes the words after its name.
#pragma once

#define DEFAULT_PATIENCE_S 60
#define MOST_PATIENCE_S 1000000

void run_engine(char **words);
void run_source(char **words);
void run_consumer(char **words);
