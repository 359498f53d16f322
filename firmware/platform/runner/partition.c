// SPDX-License-Identifier: Apache-2.0
#include "partition.h"

#include <err.h>
#include <fcntl.h>
#include <linux/blkpg.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "command.h"

int partition_main(int count, char **arguments)
{
    if (count != 4)
        errx(COMMAND_BAD_USAGE, "--partition takes DISK NUMBER START BYTES");

    struct blkpg_partition partition = {
        .pno = atoi(arguments[1]),
        .start = atoll(arguments[2]),
        .length = atoll(arguments[3]),
    };
    struct blkpg_ioctl_arg request = {
        .op = BLKPG_ADD_PARTITION,
        .datalen = sizeof(partition),
        .data = &partition,
    };
    int disk = open(arguments[0], O_RDONLY);

    if (disk < 0 || ioctl(disk, BLKPG, &request))
        err(EXIT_FAILURE, "cannot add a partition to %s", arguments[0]);
    return EXIT_SUCCESS;
}
