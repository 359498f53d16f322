// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>

#define PATH_BYTES 512

// Makes `path` absolute from `folder`, which is so already, and drops its dots and double slashes.
// It goes by the text alone, since only Linux knows the links. False if it has no room.
bool path_resolve(char resolved[PATH_BYTES], const char *folder, const char *path);
