// SPDX-License-Identifier: Apache-2.0
// Everything that belongs to one connection, which has a process to itself.
#pragma once

#include "link.h"

#define SESSION_FOLDER_TEMPLATE "/tmp/boardyard-XXXXXX"

struct session {
    struct link link;
    char folder[sizeof(SESSION_FOLDER_TEMPLATE)]; // holds the `boardyard` command and its FIFO
    int lifeline[2]; // a pipe that is never written, and so ends when the session does
};

// Answers requests until the connection ends. `program` is this program's absolute path.
void session_serve(int socket_fd, const char *program);
