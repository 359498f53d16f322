// SPDX-License-Identifier: Apache-2.0
#include "paths.h"

#include <string.h>

static bool append(char *resolved, size_t *length, const char *path)
{
    while (*path) {
        size_t part = 0;

        while (path[part] && path[part] != '/')
            part++;
        if (part == 2 && !memcmp(path, "..", 2)) {
            while (*length && resolved[--*length] != '/')
                continue;
        } else if (part && (part > 1 || *path != '.')) {
            if (*length + part + 2 > PATH_BYTES)
                return false;
            resolved[(*length)++] = '/';
            memcpy(resolved + *length, path, part);
            *length += part;
        }
        path += part + (path[part] == '/');
    }
    return true;
}

bool path_resolve(char resolved[PATH_BYTES], const char *folder, const char *path)
{
    size_t length = 0;

    if ((*path != '/' && !append(resolved, &length, folder)) || !append(resolved, &length, path))
        return false;
    if (!length)
        resolved[length++] = '/';
    resolved[length] = '\0';
    return true;
}
