// SPDX-License-Identifier: Apache-2.0
// Where the report goes.
#include <err.h>
#include <string.h>

#include "tool.h"

static const char *blamed;

void blame(const char *path)
{
    blamed = path;
}

static void tell_if_trouble(const char *line)
{
    const char *message = strstr(line, " message="), *event = strstr(line, " event=");
    char source[256];
    unsigned index;

    if (!message)
        return;
    message += strlen(" message=");
    if (event && sscanf(event, " event=%u source=%255s", &index, source) == 2)
        warnx("%s: event %u, from %s: %s", blamed, index, source, message);
    else
        warnx("%s: %s", blamed, message);
}

void port_put(char character)
{
    static char line[512];
    static size_t length;

    if (character != '\n') {
        if (length < sizeof(line) - 1)
            line[length++] = character;
        return;
    }
    line[length] = '\0';
    length = 0;
    puts(line);
    fflush(stdout);
    tell_if_trouble(line);
}
