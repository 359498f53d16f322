// SPDX-License-Identifier: Apache-2.0
// Running a command and relaying what it says.
#pragma once

#include "session.h"

// Answers a FRAME_EXECUTE, and returns when the shell has ended. A cancel or a broken link kills
// the shell's whole process group. A bad report line turns an exit status of 0 into 2.
void execute(struct session *session, const struct frame *request);
