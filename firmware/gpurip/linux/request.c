// SPDX-License-Identifier: Apache-2.0
// The command line.
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

#define DEFAULT_CAP_BYTES (96 << 20)
#define DEFAULT_PAUSE_US 10000

static const char usage[] =
    "Usage: gpurip check [OPTIONS] RECORDING\n"
    "       gpurip run [OPTIONS] RECORDING INPUTS OUTPUTS\n"
    "\n"
    "  --key KEY         Replay in this process, trusting this public key: 64 hexadecimal\n"
    "                    digits, or a file of those, of PEM or of 32 bytes\n"
    "  --secure          Replay in the secure world, which has the lab's key\n"
    "  --built-in        The same, with RECORDING the name of one that is built in there\n"
    "  --cap BYTES       The most GPU memory that the recording may map (96M)\n"
    "  --checkpoint N    Keep a checkpoint every N jobs (0: none)\n"
    "  --preempt I:J:US  Preempt inference I, US microseconds into its job J. Both count from 0\n"
    "  --pause US        How long to leave the GPU to others after a preemption (10000)\n"
    "\n"
    "SIGUSR1 preempts a run at any time.\n";

// Moves `*text` past the number.
static bool take_number(const char **text, uint64_t most, uint64_t *number)
{
    char *end;

    if (!isdigit((unsigned char)**text))
        return false;
    errno = 0;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return !errno && *number <= most;
}

static uint32_t read_count(const char *option, const char *given)
{
    const char *rest = given;
    uint64_t number;

    if (!take_number(&rest, UINT32_MAX, &number) || *rest)
        errx(RUN_BAD_INPUT, "--%s takes a whole number below 2^32, not \"%s\".", option, given);
    return number;
}

static uint64_t read_size(const char *given)
{
    static const char *const suffixes[] = {"", "K", "M", "G"};
    const char *rest = given;
    uint64_t number;

    if (take_number(&rest, UINT64_MAX, &number))
        for (unsigned i = 0; i < sizeof(suffixes) / sizeof(*suffixes); i++)
            if (!strcasecmp(rest, suffixes[i]) && number <= UINT64_MAX >> 10 * i)
                return number << 10 * i;
    errx(RUN_BAD_INPUT, "--cap takes bytes, as in 4096, 512K or 64M, not \"%s\".", given);
}

static void add_preemption(struct gpurip_options *options, const char *given)
{
    const char *rest = given;
    uint64_t fields[3];

    for (int i = 0; i < 3; i++)
        if (!take_number(&rest, UINT32_MAX, &fields[i]) || *rest++ != (i < 2 ? ':' : '\0'))
            errx(RUN_BAD_INPUT, "--preempt takes INFERENCE:JOB:MICROSECONDS, not \"%s\".", given);
    if (options->preemption_count == GPURIP_PREEMPTIONS_MAX)
        errx(RUN_BAD_INPUT, "Give --preempt at most %d times.", GPURIP_PREEMPTIONS_MAX);
    options->preemptions[options->preemption_count++] =
        (struct gpurip_preemption){fields[0], fields[1], fields[2]};
}

static void read_options(struct request *request, int count, char **arguments)
{
    static const struct option known[] = {
        {"key", required_argument, NULL, 'k'},
        {"secure", no_argument, NULL, 's'},
        {"built-in", no_argument, NULL, 'b'},
        {"cap", required_argument, NULL, 'm'},
        {"checkpoint", required_argument, NULL, 'c'},
        {"preempt", required_argument, NULL, 'p'},
        {"pause", required_argument, NULL, 'w'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };

    for (int option; (option = getopt_long(count, arguments, "h", known, NULL)) != -1;) {
        switch (option) {
        case 'k':
            request->key = optarg;
            break;
        case 'b':
            request->is_built_in = request->is_secure = true;
            break;
        case 's':
            request->is_secure = true;
            break;
        case 'm':
            request->options.cap_bytes = read_size(optarg);
            break;
        case 'c':
            request->options.checkpoint_jobs = read_count("checkpoint", optarg);
            break;
        case 'p':
            add_preemption(&request->options, optarg);
            break;
        case 'w':
            request->options.pause_us = read_count("pause", optarg);
            break;
        case 'h':
            fputs(usage, stdout);
            exit(RUN_OK);
        default: // getopt has said why
            exit(RUN_BAD_INPUT);
        }
    }
}

struct request read_request(int count, char **arguments)
{
    struct request request = {
        .options = {.cap_bytes = DEFAULT_CAP_BYTES, .pause_us = DEFAULT_PAUSE_US}};

    read_options(&request, count, arguments);
    arguments += optind;
    count -= optind;
    request.is_run = count == 4 && !strcmp(arguments[0], "run");
    if (!request.is_run && (count != 2 || strcmp(arguments[0], "check")))
        errx(RUN_BAD_INPUT, "Say `check RECORDING` or `run RECORDING INPUTS OUTPUTS`. See --help.");
    if (request.is_secure == !!request.key)
        errx(RUN_BAD_INPUT, "Give either --key, or --secure for the secure world with its own.");
    request.recording = arguments[1];
    if (request.is_run) {
        request.inputs = arguments[2];
        request.outputs = arguments[3];
    }
    return request;
}
