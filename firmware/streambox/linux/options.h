// SPDX-License-Identifier: Apache-2.0
// A command's `--name value` arguments.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// It has `text`, or `number` and a range, or `number` and `choices`. What they hold is the default.
struct option {
    const char *name;
    const char **text;
    uint32_t *number;
    uint32_t least;
    uint32_t most;
    const char *const *choices; // up to a NULL
    bool is_required;
};

// Both lists end with an empty entry. It refuses whatever does not suit them.
void options_parse(char **words, const struct option *options);
