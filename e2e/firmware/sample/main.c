// SPDX-License-Identifier: Apache-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "sample.h"

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    unsigned long crc = crc32(0, (const Bytef *)argv[1], (uInt)strlen(argv[1]));
    printf("%ld %lu %s\n", sample_root_of(atol(argv[1])), crc, __FILE__);
    return 0;
}
