// SPDX-License-Identifier: Apache-2.0
// How a program reports marks, numbers and artifacts. See docs/reference/on-board.md.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REPORT_VARIABLE "BOARDYARD_REPORT"
// With its newline. Below PIPE_BUF, so that lines from several writers never mix.
#define REPORT_LINE_MAX 1024

struct report {
    bool stamped;
    uint64_t time_ns;
    const char *text; // the line after its time
};

// Each returns NULL for good input, or else a sentence that says what is wrong.
typedef const char *report_check(const char *text, size_t length);
const char *report_check_name(const char *name, size_t length);
const char *report_check_value(const char *value, size_t length);
// Lets NaN and infinity through: they are a fault of the measurement, for the host to judge.
const char *report_check_sample(const char *value, size_t length);
const char *report_check_count(const char *count, size_t length);
const char *report_check_unit(const char *unit, size_t length);
const char *report_check_path(const char *path, size_t length);
// `line` has no newline, and a NUL at line[length].
const char *report_parse(const char *line, size_t length, struct report *report);

// Cuts a stream of bytes into lines. Start with a zeroed one.
struct report_reader {
    char line[REPORT_LINE_MAX + 1];
    size_t length;
};

// Returns true when `byte` ends a line, which is then in `line`, with its length in `*length`.
// A line that is too long comes out cut short, but still too long for report_parse().
bool report_reader_take(struct report_reader *reader, char byte, size_t *length);
