// SPDX-License-Identifier: Apache-2.0
#include <malloc.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "failure.h"

static const char usage[] =
    "streambox engine --plan STEPS --hello FILE [--owner PUBLIC_KEY_FILE] [--streams 1|2]\n"
    "    [--place tee|native] [--protection secure|clear-ingress|insecure] [--threads N]\n"
    "    [--memory-kib N] [--pressure-pct N] [--placement hints|generation] [--sign-every-ms N]\n"
    "    [--source ENDPOINT] [--consumer ENDPOINT] [--followers N] [--patience-s N]\n"
    "    [--sabotage KIND] [--sabotage-at N] [--sabotage-ms N]\n"
    "  Writes the hello, prints the two endpoints, runs the stream, and reports in lines of JSON.\n"
    "streambox source --engine ENDPOINT --hello FILE [--key SECRET_KEY_FILE] --events FILE\n"
    "    [--second FILE] [--fields 3|4] [--batch N] [--period-ms N] [--lateness-ms N] [--rate N]\n"
    "    [--patience-s N]\n"
    "  Sends events, each of 3 or 4 little-endian words, with a watermark for each period.\n"
    "streambox consumer --engine ENDPOINT --capture FILE [--patience-s N]\n"
    "  Keeps the engine's messages, and when each came, for the verifier.\n";

int main(int count, char **words)
{
    const char *command = count > 1 ? words[1] : "";

    // ZeroMQ allocates each batch, which would otherwise be mapped and faulted in afresh.
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    if (sodium_init() < 0)
        fail("libsodium cannot start.");
    if (!strcmp(command, "engine"))
        run_engine(words + 2);
    else if (!strcmp(command, "source"))
        run_source(words + 2);
    else if (!strcmp(command, "consumer"))
        run_consumer(words + 2);
    else if (!strcmp(command, "--help"))
        fputs(usage, stdout);
    else
        refuse("Give a command.\n%s", usage);
    return 0;
}
