// SPDX-License-Identifier: Apache-2.0
// The processes of one shell command, and the channels by which they speak.
#pragma once

#include <sys/types.h>

#include "session.h"

#define JOB_FIFO_NAME "report"

enum job_channel {
    JOB_STDOUT,
    JOB_STDERR,
    JOB_REPORTS,
    JOB_CHANNELS,
};

struct job {
    pid_t pid;                  // the shell, and so the process group
    int channels[JOB_CHANNELS]; // the reading ends, or -1
    char fifo[sizeof(SESSION_FOLDER_TEMPLATE) + sizeof(JOB_FIFO_NAME)];
};

// Starts the command of a FRAME_EXECUTE or a FRAME_ATTACH. Returns 0 or an errno; call
// job_release() either way.
int job_start(struct job *job, const struct session *session, const struct frame *request);

// Closes the channels. What the command left in the background runs on, its output discarded,
// and is killed when the session ends.
void job_release(struct job *job, const struct session *session);
