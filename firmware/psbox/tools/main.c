// SPDX-License-Identifier: Apache-2.0
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"

static const char usage[] =
    "psbox run [OPTION...] -- COMMAND...   run a command in a power sandbox\n"
    "    --hardware cpu|net|gpu[,...]      what to meter (cpu)\n"
    "    --report FILE                     write the energy there as JSON, not to stderr\n"
    "    --samples FILE                    write the power that it saw as CSV\n"
    "    --period-us N                     of those samples, from 100 to 20000 (1000)\n"
    "psbox attach INTERFACE                allow balloons on a network interface\n"
    "psbox detach INTERFACE\n";

int complain(int status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fputs("psbox: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs(".\n", stderr);
    va_end(arguments);
    return status;
}

int main(int argc, char **argv)
{
    if (argc >= 2 && strcmp(argv[1], "run") == 0)
        return run_command(argc - 1, argv + 1);
    if (argc == 3 && strcmp(argv[1], "attach") == 0)
        return attach_command(argv[2]);
    if (argc == 3 && strcmp(argv[1], "detach") == 0)
        return detach_command(argv[2]);
    if (argc == 2 && strcmp(argv[1], "--help") == 0)
        return fputs(usage, stdout) < 0;
    fputs(usage, stderr);
    return STATUS_BAD_INPUT;
}
