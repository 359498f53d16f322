// SPDX-License-Identifier: Apache-2.0
#include "arguments.h"
#include "output.h"
#include "profile_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static struct arguments arguments;
static struct sti *engine;
static unsigned long line_number;

static void must(enum sti_status status)
{
    if (status == STI_BAD_INPUT && line_number)
        refuse("line %lu: %s", line_number, sti_error());
    if (status == STI_BAD_INPUT)
        refuse("%s", sti_error());
    if (status != STI_OK)
        refuse("%s: %s", arguments.file, sti_error());
}

/* False at the end of the input. The text lasts until the next call. */
static bool read_text(struct sti_text *text)
{
    static char line[STI_MAX_TEXT_BYTES];
    size_t size = 0;
    int next;
    line_number++;
    while ((next = getchar()) != EOF && next != '\n') {
        if (size == sizeof line)
            refuse("line %lu: It has more than %zu bytes. Shorten it.", line_number, sizeof line);
        line[size++] = next;
    }
    if (ferror(stdin))
        refuse("Cannot read the input: %s.", strerror(errno));
    size_t mark = strlen(BYTE_ORDER_MARK);
    size_t skipped = size >= mark && !memcmp(line, BYTE_ORDER_MARK, mark) ? mark : 0;
    const char *tab = memchr(line, '\t', size), *first = line + skipped, *end = line + size;
    *text = tab ? (struct sti_text){first, tab + 1, tab - first, end - tab - 1}
                : (struct sti_text){first, NULL, end - first, 0};
    return next != EOF || size > skipped;
}

static void flush(void)
{
    if (fflush(stdout))
        refuse("Cannot write the output: %s.", strerror(errno));
}

/* In a child, whose layers at 32 bits are then no part of this process's peak memory. */
static void measure(struct sti_profile *profile)
{
    int ends[2];
    pid_t child;
    if (pipe(ends) || (child = fork()) < 0)
        refuse("Cannot start to measure this device: %s.", strerror(errno));
    if (child == 0) {
        must(sti_open(arguments.file, &arguments.options, &engine)); /* threads are not forked */
        must(sti_measure(engine, arguments.tokens, profile));
        _exit(write(ends[1], profile, sizeof *profile) != sizeof *profile);
    }
    close(ends[1]);
    bool is_measured = read(ends[0], profile, sizeof *profile) == sizeof *profile;
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status))
        refuse("Measuring this device ended with signal %d. Is memory short?", WTERMSIG(status));
    if (!is_measured)
        _exit(2); /* it has said why */
}

static void find_profile(struct sti_profile *profile)
{
    const char *path = arguments.profile_file;
    if (path && load_profile(path, profile) && sti_fits(engine, arguments.tokens, profile))
        return;
    measure(profile);
    if (path)
        save_profile(path, profile);
}

static struct sti_plan make_plan(void)
{
    struct sti_plan plan = arguments.pinned;
    struct sti_profile profile;
    bool is_timed = !arguments.is_pinned || arguments.profile_file;
    if (is_timed)
        find_profile(&profile);
    if (arguments.is_pinned)
        must(sti_complete_plan(engine, is_timed ? &profile : NULL, &arguments.goal, &plan));
    else
        must(sti_make_plan(engine, &profile, &arguments.goal, &plan));
    plan.holds_embeddings = arguments.resident;
    if (!plan.meets_deadline)
        fprintf(stderr, "sti: The deadline of %g ms cannot be met. %s takes %.1f ms.\n",
                arguments.goal.deadline_ns / 1e6,
                arguments.is_pinned ? "This plan" : "The quickest plan", plan.predicted_ns / 1e6);
    print_plan(engine, &plan, is_timed);
    return plan;
}

static void classify(void)
{
    struct sti_plan plan = make_plan();
    must(sti_adopt(engine, &plan));
    if (!arguments.lazy)
        must(sti_fill(engine));
    struct sti_result result;
    for (struct sti_text text; flush(), read_text(&text);) {
        must(sti_classify(engine, &text, &result));
        print_result(engine, &plan, &result, arguments.goal.deadline_ns);
    }
    print_peak_memory();
}

static void tokenize(void)
{
    struct sti_tokens tokens;
    for (struct sti_text text; flush(), read_text(&text);) {
        must(sti_tokenize(engine, &text, &tokens));
        print_tokens(&tokens);
    }
}

static void plan(void)
{
    make_plan();
}

static void info(void)
{
    print_info(engine);
}

static void check(void)
{
    must(sti_verify(engine));
    puts("{\"sound\":true}");
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } commands[] = {
        {"classify", classify}, {"tokenize", tokenize}, {"plan", plan},
        {"info", info},         {"check", check},
    };
    parse_arguments(count, words, &arguments);
    for (size_t n = 0; n < sizeof commands / sizeof *commands; n++) {
        if (strcmp(arguments.command, commands[n].name))
            continue;
        must(sti_open(arguments.file, &arguments.options, &engine));
        commands[n].run();
        flush();
        sti_close(engine);
        return 0;
    }
    refuse("'%s' is no command. See 'sti --help'.", arguments.command);
}
