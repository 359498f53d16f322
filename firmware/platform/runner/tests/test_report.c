// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <err.h>
#include <string.h>

#include "report.h"

#define NAME_OF_64 "a234567890123456789012345678901234567890123456789012345678901234"

static const struct {
    const char *line;
    const char *fault; // how the complaint starts, or NULL for a good line
} cases[] = {
    {"begin load", NULL},
    {"end a.b-c_9", NULL},
    {"end infer 1", NULL},
    {"@5 end infer 999999999999999", NULL},
    {"mark " NAME_OF_64, NULL},
    {"@9223372036854775807 mark x", NULL},
    {"metric rate -1.5e+3 MB/s", NULL},
    {"metric wait .5 \xc2\xb5s", NULL},
    {"sample wait 1.5 ms", NULL},
    {"@7 sample wait -NaN ms", NULL},
    {"sample wait inf ms", NULL},
    {"sample wait +Infinity ms", NULL},
    {"sample wait 1e999 ms", NULL},
    {"sample wait infinit ms", "a value"},
    {"sample wait nan(1) ms", "a value"},
    {"sample wait - ms", "a value"},
    {"sample wait  ms", "a value"},
    {"sample wait 1,5 ms", "a value"},
    {"sample 9lives 1 ms", "a name"},
    {"sample wait 1 2 ms", "a unit"},
    {"sample wait 1", "a metric or a sample"},
    {"artifact /tmp/two words.txt", NULL},
    {"mark " NAME_OF_64 "5", "a name"},
    {"mark 9lives", "a name"},
    {"mark two words", "a name"},
    {"begin ", "a name"},
    {"begin infer 5", "a name"},
    {"end 9lives 5", "a name"},
    {"end infer ", "a count"},
    {"end infer 0", "a count"},
    {"end infer -1", "a count"},
    {"end infer 2.5", "a count"},
    {"end infer 1 2", "a count"},
    {"end infer 1000000000000000", "a count"},
    {"metric x nan s", "a value"},
    {"metric x inf s", "a value"},
    {"metric x 1e999 s", "a value"},
    {"metric x 0x10 s", "a value"},
    {"metric x 1,5 s", "a value"},
    {"metric x 1e s", "a value"},
    {"metric x  s", "a value"},
    {"metric x 1", "a metric"},
    {"metric x 1 ", "a unit"},
    {"metric x 1 per second", "a unit"},
    {"artifact out.txt", "a path"},
    {"artifact /a\tb", "a path"},
    {"@ mark x", "a time"},
    {"@-1 mark x", "a time"},
    {"@12", "a time"},
    {"@9223372036854775808 mark x", "a time"},
    {"mark", "a line is begin"},
    {"", "a line is begin"},
};

static void lines_are_judged_as_documented(void)
{
    for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
        struct report report;
        const char *wanted = cases[i].fault;
        const char *fault = report_parse(cases[i].line, strlen(cases[i].line), &report);

        if (wanted ? !fault || strncmp(fault, wanted, strlen(wanted)) : fault != NULL)
            errx(1, "'%s' gave: %s", cases[i].line, fault ? fault : "no fault");
    }
}

static void time_is_split_from_the_text(void)
{
    struct report report;

    assert(!report_parse("@42 end x", 9, &report));
    assert(report.stamped && report.time_ns == 42 && !strcmp(report.text, "end x"));
    assert(!report_parse("end x", 5, &report) && !report.stamped);
    assert(report_parse("end x\0y", 7, &report));
}

// Returns the length of the last line that `text` ends.
static size_t feed(struct report_reader *reader, const char *text)
{
    size_t length, last = 0;

    for (; *text; text++)
        if (report_reader_take(reader, *text, &length))
            last = length;
    return last;
}

static void reader_joins_pieces_and_drops_blank_lines(void)
{
    struct report_reader reader = {0};

    assert(feed(&reader, "\n\r\nmar") == 0);
    assert(feed(&reader, "k x\r\n") == 6 && !strcmp(reader.line, "mark x"));
}

static void long_line_is_refused_and_spares_the_next(void)
{
    struct report_reader reader = {0};
    struct report report;

    for (size_t bytes = REPORT_LINE_MAX - 1; bytes < REPORT_LINE_MAX + 5; bytes++) {
        feed(&reader, "artifact ");
        for (size_t i = strlen("artifact \n"); i < bytes; i++)
            feed(&reader, "/");

        size_t length = feed(&reader, "\n");
        assert(!report_parse(reader.line, length, &report) == (bytes <= REPORT_LINE_MAX));
        assert(feed(&reader, "mark x\n") == 6);
    }
}

int main(void)
{
    lines_are_judged_as_documented();
    time_is_split_from_the_text();
    reader_joins_pieces_and_drops_blank_lines();
    long_line_is_refused_and_spares_the_next();
}
