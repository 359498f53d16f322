// SPDX-License-Identifier: Apache-2.0
#ifndef STI_PROFILE_FILE_H
#define STI_PROFILE_FILE_H

#include "../include/sti.h"

/* Whether the file has a profile. Exits if it has something else, which saving would destroy. */
bool load_profile(const char *path, struct sti_profile *profile);
void save_profile(const char *path, const struct sti_profile *profile);

#endif
