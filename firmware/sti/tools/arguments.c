// SPDX-License-Identifier: Apache-2.0
#include "arguments.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIB (1 << 20)
#define MS_NS 1000000

static const char usage[] =
    "Usage: sti COMMAND FILE [OPTION...]\n"
    "\n"
    "  classify  Answers each line of the input: a sentence, or two with a tab between them\n"
    "  tokenize  Gives each line's token ids\n"
    "  plan      Gives the plan that classify would follow\n"
    "  info      Describes the shard file\n"
    "  check     Reads all of it, and checks every checksum\n"
    "\n"
    "  --deadline-ms N   [400]\n"
    "  --buffer-mib N    Shards kept between inferences [1]\n"
    "  --working-mib N   A limit on shards in flight, or 0 for none [10]\n"
    "  --tokens N        The longest input to plan for [128]\n"
    "  --method NAME     sti, load-exec, std-pipeline or preload [sti]\n"
    "  --bits N          Of every shard, in the last three [32]\n"
    "  --plan SPEC       Follow this, such as 6x6@4, and measure nothing\n"
    "  --resident        Hold all the plan's weights, and the embeddings\n"
    "  --lazy            Leave it to the first inference to fill the buffer\n"
    "  --profile FILE    Keep this device's measurements here\n"
    "  --flash-mb-s N    Read no faster than this\n"
    "  --threads N       [1]\n"
    "  --kernels NAME    [the best that the CPU has]\n"
    "\n"
    "The output is lines of JSON. After an error the status is 2.\n";

static const struct option options[] = {
    {"deadline-ms", required_argument, NULL, 'd'},
    {"buffer-mib", required_argument, NULL, 'b'},
    {"working-mib", required_argument, NULL, 'w'},
    {"tokens", required_argument, NULL, 'n'},
    {"method", required_argument, NULL, 'm'},
    {"bits", required_argument, NULL, 'i'},
    {"plan", required_argument, NULL, 'p'},
    {"resident", no_argument, NULL, 'r'},
    {"lazy", no_argument, NULL, 'l'},
    {"profile", required_argument, NULL, 'o'},
    {"flash-mb-s", required_argument, NULL, 'f'},
    {"threads", required_argument, NULL, 't'},
    {"kernels", required_argument, NULL, 'k'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("sti: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

static double number(const char *option, double least, double most)
{
    char *end;
    double value = strtod(optarg, &end);
    if (end == optarg || *end || !(value >= least && value <= most))
        refuse("--%s is '%s'. Give a number from %g to %g.", option, optarg, least, most);
    return value;
}

static uint32_t whole_number(const char *option, uint32_t least, uint32_t most)
{
    double value = number(option, least, most);
    if (value != (uint32_t)value)
        refuse("--%s is '%s'. Give a whole number.", option, optarg);
    return value;
}

static enum sti_method method(void)
{
    static const char *const names[] = {
        [STI_ELASTIC] = "sti",
        [STI_LOAD_THEN_EXECUTE] = "load-exec",
        [STI_STANDARD_PIPELINE] = "std-pipeline",
        [STI_PRELOAD_ALL] = "preload",
    };
    for (size_t n = 0; n < sizeof names / sizeof *names; n++)
        if (!strcmp(optarg, names[n]))
            return n;
    refuse("--method is '%s'. Give sti, load-exec, std-pipeline or preload.", optarg);
}

/* 0 if there is none, or it is above `most`. */
static uint32_t take_number(const char **text, uint32_t most)
{
    uint32_t value = 0;
    while (**text >= '0' && **text <= '9' && value <= most)
        value = value * 10 + *(*text)++ - '0';
    return value <= most ? value : 0;
}

bool parse_plan(const char *spec, struct sti_plan *plan)
{
    *plan = (struct sti_plan){0};
    if (!(plan->depth = take_number(&spec, STI_MAX_LAYERS)) || *spec++ != 'x' ||
        !(plan->width = take_number(&spec, STI_MAX_SHARDS)))
        return false;
    for (uint32_t n = 0, bits; n < plan->depth * plan->width; n++) {
        if (*spec++ != (n ? ',' : '@') || !(bits = take_number(&spec, STI_FULL_BITS)))
            return false;
        plan->bits[n / plan->width][n % plan->width] = bits;
        if (n == 0 && !*spec) {
            memset(plan->bits, bits, sizeof plan->bits);
            break;
        }
    }
    return !*spec;
}

static void take_option(int letter, const char *name, struct arguments *arguments)
{
    switch (letter) {
    case 'd':
        arguments->goal.deadline_ns = number(name, 0.001, 1e9) * MS_NS;
        break;
    case 'b':
        arguments->goal.buffer_bytes = number(name, 0, 1e6) * MIB;
        break;
    case 'w':
        arguments->goal.working_bytes = number(name, 0, 1e6) * MIB;
        break;
    case 'n':
        arguments->tokens = whole_number(name, 2, STI_MAX_TOKENS);
        break;
    case 'm':
        arguments->goal.method = method();
        break;
    case 'i':
        arguments->goal.bits = whole_number(name, 2, STI_FULL_BITS);
        break;
    case 'p':
        if (!(arguments->is_pinned = parse_plan(optarg, &arguments->pinned)))
            refuse("--plan is no plan. Give DEPTHxWIDTH@BITS, such as 6x6@4 or 1x3@6,4,4.");
        break;
    case 'r':
        arguments->resident = true;
        break;
    case 'l':
        arguments->lazy = true;
        break;
    case 'o':
        arguments->profile_file = optarg;
        break;
    case 'f':
        arguments->options.flash_mb_s = number(name, 0, 1e6);
        break;
    case 't':
        arguments->options.threads = whole_number(name, 1, STI_MAX_THREADS);
        break;
    case 'k':
        arguments->options.kernels = optarg;
        break;
    default:
        fputs(usage, stdout);
        exit(0);
    }
}

/* `given` has each option's letter. */
static void check_agreement(const char *given, const struct arguments *arguments)
{
    bool is_baseline = arguments->goal.method != STI_ELASTIC;
    if (strchr(given, 'i') && (!is_baseline || arguments->is_pinned))
        refuse(
            "--bits is for a baseline that plans. Give --method and no --plan, or leave it out.");
    if (strchr(given, 'w') && (is_baseline || arguments->is_pinned))
        refuse("--working-mib is for STI's own planning. Leave it out.");
    if (strchr(given, 'b') && (is_baseline || arguments->resident))
        refuse("--buffer-mib means nothing beside a baseline or --resident. Leave it out.");
    if (arguments->resident && is_baseline)
        refuse("--resident means nothing beside a baseline. Leave one out.");
}

void parse_arguments(int count, char **words, struct arguments *arguments)
{
    char given[sizeof options / sizeof *options] = "";
    *arguments = (struct arguments){
        .goal = {STI_ELASTIC, 400 * MS_NS, 1 * MIB, 10 * MIB, STI_FULL_BITS},
        .tokens = 128,
    };
    for (int letter, at = 0; (letter = getopt_long(count, words, ":h", options, &at)) != -1;) {
        if (letter == '?' && optopt && strncmp(words[optind - 1], "--", 2))
            refuse("'-%c' is no option. Options start with two dashes.", optopt);
        if (letter == '?' || letter == ':')
            refuse("'%s' %s. See 'sti --help'.", words[optind - 1],
                   letter == '?' ? "is no option" : "needs a value");
        take_option(letter, options[at].name, arguments);
        if (!strchr(given, letter))
            given[strlen(given)] = letter;
    }
    check_agreement(given, arguments);
    if (count - optind != 2)
        refuse("Give a command and a shard file. See 'sti --help'.");
    arguments->command = words[optind];
    arguments->file = words[optind + 1];
    if (arguments->resident) {
        arguments->goal.method = STI_ELASTIC;
        arguments->goal.buffer_bytes = UINT64_MAX;
    }
}
