// SPDX-License-Identifier: Apache-2.0
#include "profile_file.h"

#include "arguments.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char magic[8] = {'S', 'T', 'I', 'T', 'I', 'M', 'E', 'S'};

bool load_profile(const char *path, struct sti_profile *profile)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char start[sizeof magic];
    if (memcmp(start, magic, fread(start, 1, sizeof start, file)))
        refuse("%s: This is not a profile. Give --profile another name.", path);
    bool is_whole = fread(profile, sizeof *profile, 1, file) == 1;
    fclose(file);
    return is_whole;
}

void save_profile(const char *path, const struct sti_profile *profile)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(magic, sizeof magic, 1, file) != 1 ||
        fwrite(profile, sizeof *profile, 1, file) != 1 || fclose(file))
        refuse("%s: Cannot save the profile: %s.", path, strerror(errno));
}
