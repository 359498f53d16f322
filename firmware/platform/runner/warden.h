// SPDX-License-Identifier: Apache-2.0
// A session on the lab host itself, where no power switch ends what its commands have left.
#pragma once

// Serves the connected socket `socket_fd`, and then kills every process that the session started,
// in whatever group or session it is. Returns an exit status once they are all gone.
int warden_serve(int socket_fd, const char *program);
