// SPDX-License-Identifier: Apache-2.0
/* The command line. */
#ifndef STI_ARGUMENTS_H
#define STI_ARGUMENTS_H

#include "../include/sti.h"

#include <stdnoreturn.h>

struct arguments {
    const char *command, *file;
    struct sti_options options;
    struct sti_goal goal;
    uint32_t tokens;
    const char *profile_file;
    bool is_pinned, resident, lazy;
    struct sti_plan pinned;
};

/* Exits if they are wrong, or ask for help. */
void parse_arguments(int count, char **words, struct arguments *arguments);

/* DEPTHxWIDTH@BITS, with one number of bits, or one for each shard and commas between them. */
bool parse_plan(const char *spec, struct sti_plan *plan);

/* Says it on stderr, and exits with status 2. */
__attribute__((format(printf, 1, 2))) noreturn void refuse(const char *format, ...);

#endif
