// SPDX-License-Identifier: Apache-2.0
#include "options.h"

#include <stdlib.h>
#include <string.h>

#include "failure.h"

static uint32_t choice_of(const struct option *option, const char *value)
{
    for (uint32_t n = 0; option->choices[n]; n++)
        if (!strcmp(option->choices[n], value))
            return n;
    refuse("%s cannot be %s. `streambox --help` lists what it can be.", option->name, value);
}

static uint32_t number_of(const struct option *option, const char *value)
{
    char *end;
    long long number = strtoll(value, &end, 10);

    if (end == value || *end || number < option->least || number > option->most)
        refuse("%s takes a whole number from %u to %u, not %s.", option->name, option->least,
               option->most, value);
    return number;
}

void options_parse(char **words, const struct option *options)
{
    uint64_t given = 0;

    for (; *words; words += 2) {
        const struct option *option = options;

        while (option->name && strcmp(option->name, words[0]))
            option++;
        if (!option->name)
            refuse("There is no option %s here. `streambox --help` lists them.", words[0]);
        if (!words[1])
            refuse("%s needs a value.", words[0]);
        if (option->text)
            *option->text = words[1];
        else
            *option->number = (option->choices ? choice_of : number_of)(option, words[1]);
        given |= 1ull << (option - options);
    }
    for (const struct option *option = options; option->name; option++)
        if (option->is_required && !(given >> (option - options) & 1))
            refuse("Give %s.", option->name);
}
