// SPDX-License-Identifier: Apache-2.0
// A checkpoint is taken just before a job starts, while the GPU is idle.
#pragma once

#include "replayer.h"

bool checkpoint_is_due(const struct replayer *replayer);
// False if the GPU does not write its caches back.
bool checkpoint_take(struct replayer *replayer);
// On a GPU that has just been acquired.
void checkpoint_restore(struct replayer *replayer);
