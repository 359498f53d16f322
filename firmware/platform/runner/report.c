// SPDX-License-Identifier: Apache-2.0
#include "report.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define NAME_MAX_BYTES 64
#define VALUE_MAX_BYTES 400
#define COUNT_MAX_DIGITS 15
#define UNIT_MAX_BYTES 32

static bool made_of(const char *text, size_t length, const char *allowed)
{
    for (size_t i = 0; i < length; i++)
        if (!text[i] || !strchr(allowed, text[i]))
            return false;
    return length > 0;
}

static bool has_control(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' || text[i] == 0x7f)
            return true;
    return false;
}

const char *report_check_name(const char *name, size_t length)
{
    if (length <= NAME_MAX_BYTES && made_of(name, length, LETTERS DIGITS "_.-") &&
        made_of(name, 1, LETTERS))
        return NULL;
    return "a name is a letter, then up to 63 letters, digits, '_', '.' or '-'";
}

static bool read_decimal(const char *text, size_t length, double *number)
{
    char copy[VALUE_MAX_BYTES + 1];
    char *end;

    if (length > VALUE_MAX_BYTES || !made_of(text, length, DIGITS "+-.eE"))
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    *number = strtod(copy, &end);
    return end == copy + length;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && !strncasecmp(text, word, length);
}

const char *report_check_value(const char *value, size_t length)
{
    double number;

    if (read_decimal(value, length, &number) && isfinite(number))
        return NULL;
    return "a value is a finite decimal number, such as 42, -0.5 or 1.2e-3";
}

const char *report_check_sample(const char *value, size_t length)
{
    size_t sign = length && (value[0] == '+' || value[0] == '-');
    const char *word = value + sign;
    double number;

    if (read_decimal(value, length, &number) || is_word(word, length - sign, "nan") ||
        is_word(word, length - sign, "inf") || is_word(word, length - sign, "infinity"))
        return NULL;
    return "a value is a decimal number, such as 42, -0.5 or 1.2e-3";
}

const char *report_check_count(const char *count, size_t length)
{
    if (length <= COUNT_MAX_DIGITS && made_of(count, length, DIGITS) && count[0] != '0')
        return NULL;
    return "a count is a whole number from 1, of up to 15 digits";
}

const char *report_check_unit(const char *unit, size_t length)
{
    if (length && length <= UNIT_MAX_BYTES && !has_control(unit, length) &&
        !memchr(unit, ' ', length))
        return NULL;
    return "a unit is one word of up to 32 bytes, such as s, MB/s or count";
}

const char *report_check_path(const char *path, size_t length)
{
    if (length && path[0] == '/' && !has_control(path, length))
        return NULL;
    return "a path starts with '/' and holds no control character";
}

static const char *check_number(const char *name, report_check *check_value)
{
    const char *value = strchr(name, ' ');
    const char *unit = value ? strchr(value + 1, ' ') : NULL;

    if (!unit)
        return "a metric or a sample needs a name, a value and a unit";

    const char *fault = report_check_name(name, (size_t)(value - name));
    if (!fault)
        fault = check_value(value + 1, (size_t)(unit - value - 1));
    return fault ? fault : report_check_unit(unit + 1, strlen(unit + 1));
}

static const char *check_end(const char *name)
{
    size_t length = strcspn(name, " ");
    const char *fault = report_check_name(name, length);

    if (fault || !name[length])
        return fault;
    return report_check_count(name + length + 1, strlen(name + length + 1));
}

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static const char *check_text(const char *text)
{
    const char *rest;

    if ((rest = after(text, "begin ")) || (rest = after(text, "mark ")))
        return report_check_name(rest, strlen(rest));
    if ((rest = after(text, "end ")))
        return check_end(rest);
    if ((rest = after(text, "metric ")))
        return check_number(rest, report_check_value);
    if ((rest = after(text, "sample ")))
        return check_number(rest, report_check_sample);
    if ((rest = after(text, "artifact ")))
        return report_check_path(rest, strlen(rest));
    return "a line is begin, end, mark, metric, sample or artifact, then a space and its arguments";
}

const char *report_parse(const char *line, size_t length, struct report *report)
{
    *report = (struct report){.text = line};
    if (length >= REPORT_LINE_MAX)
        return "a line is at most 1024 bytes long, with its newline";
    if (memchr(line, 0, length))
        return "a line holds no NUL";

    if (line[0] == '@') {
        size_t digits = strspn(line + 1, DIGITS);

        errno = 0;
        report->time_ns = strtoull(line + 1, NULL, 10);
        if (!digits || line[1 + digits] != ' ' || errno || report->time_ns > INT64_MAX)
            return "a time is '@', a whole number of nanoseconds and a space";
        report->stamped = true;
        report->text = line + digits + 2;
    }
    return check_text(report->text);
}

bool report_reader_take(struct report_reader *reader, char byte, size_t *length)
{
    if (byte != '\n') {
        if (reader->length < REPORT_LINE_MAX)
            reader->line[reader->length++] = byte;
        return false;
    }

    *length = reader->length;
    reader->length = 0;
    if (*length && *length < REPORT_LINE_MAX && reader->line[*length - 1] == '\r')
        --*length;
    reader->line[*length] = '\0';
    return *length > 0;
}
