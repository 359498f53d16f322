// SPDX-License-Identifier: Apache-2.0
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"

static const char usage[] =
    "usage: codry identify\n"
    "  On the client: prints the public key that its secure world has until the next boot.\n"
    "codry carry PATIENCE_S\n"
    "  On the client: carries one recording between the link and the secure world.\n"
    "codry cloud --key FILE --credential FILE --client HEX --log FILE --report FILE\n"
    "    [--variant naive|metastate|deferral|speculation] [--history FILE] [--mispredict N]...\n"
    "    [--patience-s N] -- COMMAND...\n"
    "  In the cloud: runs the command on the client's GPU, until it stops itself with SIGSTOP.\n"
    "The link is standard input and output.";

void refuse_usage(void)
{
    errx(2, "%s", usage);
}

uint32_t number_in(const char *text, uint32_t least, uint32_t most)
{
    char *end;
    unsigned long number = strtoul(text, &end, 10);

    if (end == text || *end || number < least || number > most)
        errx(2, "%s is no number from %u to %u.", text, least, most);
    return number;
}

int main(int count, char **words)
{
    if (count > 1 && !strcmp(words[1], "cloud"))
        run_cloud(count - 1, words + 1);
    else if (count == 3 && !strcmp(words[1], "carry"))
        run_carry(number_in(words[2], 1, MOST_PATIENCE_S));
    else if (count == 2 && !strcmp(words[1], "identify"))
        run_identify();
    else
        refuse_usage();
    return 0;
}
