// SPDX-License-Identifier: Apache-2.0
#include <stdio.h>
#include <string.h>

#include "tool.h"

static const char usage[] = "usage: driverlet load TEMPLATE...\n"
                            "       driverlet forget|size\n"
                            "       driverlet run secure DEVICE [OUTPUT] <REQUESTS\n"
                            "       driverlet run sync|buffered /dev/DISK [OUTPUT] <REQUESTS\n"
                            "       driverlet log [TEXT]\n";

int main(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";

    if (!strcmp(command, "load") && argc > 2)
        return load_templates(argc - 2, argv + 2);
    if (!strcmp(command, "forget") && argc == 2)
        return forget_devices();
    if (!strcmp(command, "size") && argc == 2)
        return print_size();
    if (!strcmp(command, "run") && (argc == 4 || argc == 5))
        return run_requests(argv[2], argv[3], argv[4]);
    if (!strcmp(command, "log") && argc <= 3)
        return argc == 3 ? log_append(argv[2]) : log_print();
    fputs(usage, stderr);
    return EXIT_BAD_INPUT;
}
