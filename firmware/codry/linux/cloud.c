// SPDX-License-Identifier: Apache-2.0
// The cloud's side of one recording. Its files appear only once the client has confirmed the end.
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../cloud/commits.h"
#include "../cloud/driver_shim.h"
#include "../cloud/history.h"
#include "../cloud/world.h"
#include "commands.h"
#include "drafts.h"
#include "frames.h"
#include "greeting.h"
#include "stack.h"

struct arguments {
    const char *key, *credential, *client, *log, *report, *history;
    enum variant variant;
    uint32_t patience_s;
    struct commit_options commits;
    char **command;
};

void world_fail(const char *reason)
{
    errx(1, "%s", reason);
}

void *world_allocate(size_t size)
{
    void *memory = calloc(1, size);

    if (!memory)
        world_fail("There is no memory left.");
    return memory;
}

static uint64_t now_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * 1000000ull + now.tv_nsec / 1000;
}

static enum variant variant_named(const char *name)
{
    static const char *const names[] = {"naive", "metastate", "deferral", "speculation"};

    for (enum variant variant = 0; variant <= VARIANT_SPECULATION; variant++)
        if (!strcmp(names[variant], name))
            return variant;
    refuse_usage();
}

static void add_injection(struct commit_options *options, const char *text)
{
    if (options->injection_count == MOST_INJECTIONS)
        errx(2, "Give --mispredict at most %d times.", MOST_INJECTIONS);
    options->injections[options->injection_count++] = number_in(text, 0, UINT32_MAX);
}

static struct arguments parse(int count, char **words)
{
    struct arguments given = {.variant = VARIANT_SPECULATION, .patience_s = 60};
    const char **const texts[] = {&given.key, &given.credential, &given.client,
                                  &given.log, &given.report,     &given.history};
    static const struct option known[] = {
        {"key", required_argument, NULL, 0},          {"credential", required_argument, NULL, 1},
        {"client", required_argument, NULL, 2},       {"log", required_argument, NULL, 3},
        {"report", required_argument, NULL, 4},       {"history", required_argument, NULL, 5},
        {"variant", required_argument, NULL, 'v'},    {"mispredict", required_argument, NULL, 'm'},
        {"patience-s", required_argument, NULL, 'p'}, {0},
    };

    for (int option; (option = getopt_long(count, words, "+", known, NULL)) != -1;) {
        if (option == 'v')
            given.variant = variant_named(optarg);
        else if (option == 'm')
            add_injection(&given.commits, optarg);
        else if (option == 'p')
            given.patience_s = number_in(optarg, 1, MOST_PATIENCE_S);
        else if (option == '?')
            refuse_usage();
        else
            *texts[option] = optarg;
    }
    if (!given.key || !given.credential || !given.client || !given.log || !given.report ||
        optind == count)
        refuse_usage();
    given.command = words + optind;
    given.commits.speculates = given.variant == VARIANT_SPECULATION;
    given.commits.returns_memory = given.variant == VARIANT_NAIVE;
    if (given.commits.injection_count && !given.commits.speculates)
        errx(2, "Only the variant speculation can mispredict.");
    return given;
}

static void read_history(const char *path)
{
    FILE *file = path ? fopen(path, "rb") : NULL;

    if (path && !file && errno != ENOENT)
        err(2, "%s", path);
    if (!history_read(file))
        errx(2, "%s is no history of CoDry's. Remove it, or name another.", path);
    if (file)
        fclose(file);
}

// False if it must be run again, after a misprediction.
static bool run_the_stack(char **command)
{
    struct codry_request request;
    enum stack_news news = STACK_ASKS;
    uint32_t answer;

    stack_start(command);
    while (!commits_are_astray() && news != STACK_IS_DONE) {
        switch (news = stack_await(&request)) {
        case STACK_ASKS:
            answer = driver_shim_serve(&request);
            if (request.kind >= CODRY_READ && !commits_are_astray())
                stack_answer(answer);
            break;
        case LINK_HAS_NEWS:
            commits_poll();
            break;
        default:
            // A wrong value may be what it has died of.
            driver_shim_end();
            if (news == STACK_HAS_DIED && !commits_are_astray())
                world_fail("The GPU stack has failed.");
        }
    }
    return !commits_are_astray();
}

static void report(FILE *file, uint64_t elapsed_us)
{
    const struct commit_tally *tally = &commit_tally;

    // The greeting is a round trip too.
    fprintf(file,
            "{\"elapsed_us\": %" PRIu64 ", \"accesses\": %" PRIu64 ", \"jobs\": %" PRIu64
            ", \"round_trips\": %" PRIu64 ", \"commits\": %" PRIu64 ", \"speculated\": %" PRIu64
            ", \"sync_bytes\": %" PRIu64 ", \"injected\": %" PRIu64 ", \"mispredictions\": %" PRIu64
            ", \"replayed\": %" PRIu64 "}\n",
            elapsed_us, driver_tally.accesses, driver_tally.jobs, tally->round_trips + 1,
            tally->commits, tally->speculated, tally->sync_bytes, tally->injected,
            tally->mispredictions, tally->replayed);
}

// Returns the log of the run that ended well.
static char *record(const struct arguments *given, size_t *log_size)
{
    char *log = NULL;

    commits_start(&given->commits);
    for (bool has_ended = false; !has_ended; commits_rewind()) {
        stack_stop();
        free(log);

        FILE *file = open_memstream(&log, log_size);

        if (!file)
            world_fail("There is no memory left.");
        driver_shim_start(given->variant, file);
        has_ended = run_the_stack(given->command);
        if (ferror(file) | fclose(file))
            world_fail("There is no memory left.");
    }
    if (!driver_tally.jobs)
        world_fail("The GPU stack has stopped before it gave the GPU a job.");
    return log;
}

void run_cloud(int count, char **words)
{
    const struct arguments given = parse(count, words);
    size_t log_size;

    read_history(given.history);
    greeting_prepare(given.key, given.credential, given.client);

    FILE *log_file = draft_open(given.log), *report_file = draft_open(given.report);
    FILE *history_file = given.history ? draft_open(given.history) : NULL;
    uint64_t started_us = now_us();

    frames_start(given.patience_s);
    greet_the_client();

    const char *log = record(&given, &log_size);

    report(report_file, now_us() - started_us);
    fwrite(log, 1, log_size, log_file);
    if (history_file)
        history_write(history_file);
    drafts_publish();
}
