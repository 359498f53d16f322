// SPDX-License-Identifier: Apache-2.0
#include "warden.h"

#include <dirent.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "session.h"

// Returns 0 if there is no such process.
static pid_t parent_of(pid_t pid)
{
    char path[32], status[512];
    int parent = 0;

    snprintf(path, sizeof(path), "/proc/%d/stat", pid);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    status[fread(status, 1, sizeof(status) - 1, file)] = '\0';
    fclose(file);

    const char *name_end = strrchr(status, ')'); // the name itself may hold anything
    return name_end && sscanf(name_end, ") %*c %d", &parent) == 1 ? parent : 0;
}

// A child's number cannot pass to another process until we have waited for it.
static void kill_children(void)
{
    DIR *processes = opendir("/proc");

    if (!processes)
        err(EXIT_FAILURE, "cannot list processes");
    for (struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = atoi(entry->d_name);
        if (pid > 0 && parent_of(pid) == getpid())
            kill(pid, SIGKILL);
    }
    closedir(processes);
}

int warden_serve(int socket_fd, const char *program)
{
    signal(SIGPIPE, SIG_IGN);
    pid_t session = prctl(PR_SET_CHILD_SUBREAPER, 1) ? -1 : fork();
    if (session < 0)
        err(EXIT_FAILURE, "cannot start a session");
    if (session == 0) {
        session_serve(socket_fd, program);
        _exit(EXIT_SUCCESS);
    }
    close(socket_fd);

    for (pid_t ended = 0; ended >= 0 && ended != session;)
        ended = wait(NULL);
    // Orphans become our children, so each round reaches one generation further.
    do {
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        kill_children();
    } while (wait(NULL) > 0);
    return EXIT_SUCCESS;
}
