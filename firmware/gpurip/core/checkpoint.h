// SPDX-License-Identifier: Apache-2.0
// A checkpoint is taken just before a job starts, while the GPU is idle.
#pragma once

#include "replayer.h"

bool checkpoint_is_due(const struct replayer *replayer);
// The GPU must have written its caches back.
void checkpoint_take(struct replayer *replayer);
// On a GPU that has just been acquired.
void checkpoint_restore(struct replayer *replayer);
