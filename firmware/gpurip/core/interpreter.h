// SPDX-License-Identifier: Apache-2.0
// Performs a verified recording's events.
#pragma once

#include "replayer.h"

enum turn {
    TURN_DONE,
    TURN_WAITING,
    TURN_DIVERGED,
    TURN_OUTGREW, // A job may have written where trimming had taken it never to
};

// Blocks for a tenth of a second at most, and not past a preemption. On TURN_WAITING, call it again
// with the same event.
enum turn interpreter_perform(struct replayer *replayer, const struct recording_event *event);
// After the last event: checks that the MMU did as it was told, and unmaps what is left.
enum turn interpreter_finish(struct replayer *replayer);
