// SPDX-License-Identifier: Apache-2.0
/* The verbs of the `psbox` command. Each returns its exit status. */
#ifndef PSBOX_COMMANDS_H
#define PSBOX_COMMANDS_H

#define STATUS_BAD_INPUT 2
/* As env and timeout do, so as not to be taken for the command's own. */
#define STATUS_OWN_FAILURE 125

int run_command(int argc, char **argv);
int attach_command(const char *interface);
int detach_command(const char *interface);

/* Prints one line on stderr, and returns `status`. */
int complain(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
