// SPDX-License-Identifier: Apache-2.0
#include <secure/log.h>
#include <stdarg.h>
#include <string.h>

#include "format.h"
#include "shadow.h"

#define AT(member) offsetof(struct shadow_exchange, member)
#define LINE_BYTES 200

const struct secure_param *exchange;

// service.c has checked the buffer's size, so only a mistake of ours can leave it.
static void put(size_t offset, const void *from, size_t size)
{
    if (!secure_copy_out(exchange, offset, from, size))
        secure_panic("writing past the marshalling buffer");
}

static void get(void *to, size_t offset, size_t size)
{
    if (!secure_copy_in(to, exchange, offset, size))
        secure_panic("reading past the marshalling buffer");
}

uint64_t data_address(size_t offset)
{
    return current->data_at + offset;
}

uint64_t data_put(size_t offset, const void *from, size_t size)
{
    put(AT(data) + offset, from, size);
    return data_address(offset);
}

void data_get(void *to, size_t offset, size_t size)
{
    get(to, AT(data) + offset, size);
}

void page_get(void *to)
{
    get(to, AT(page), SHADOW_PAGE);
}

int64_t ask(enum shadow_request_kind kind, uint32_t number, const uint64_t arguments[6])
{
    struct shadow_request request = {.kind = kind, .number = number};
    bool yields_to_signals =
        kind == REQUEST_PROGRAM_CALL || (kind >= REQUEST_ACTION && kind <= REQUEST_WAIT);
    struct shadow_answer answer;

    if (yields_to_signals && current->signal_count)
        return SHADOW_RESTART;
    memcpy(request.arguments, arguments, sizeof(request.arguments));
    put(AT(request), &request, sizeof(request));
    thread_suspend();
    get(&answer, AT(answer), sizeof(answer));
    current->data_at = answer.data_at;
    if (answer.signal_count && !current->process->has_ended) {
        if (answer.signal_count > SHADOW_MAX_SIGNALS - current->signal_count)
            fail("signal-count");
        get(current->signals + current->signal_count, AT(signals),
            answer.signal_count * sizeof(*current->signals));
        current->signal_count += answer.signal_count;
    }
    return answer.result;
}

static char line[LINE_BYTES];
static size_t line_length;

static void add_to_line(char character)
{
    if (line_length < sizeof(line) - 1)
        line[line_length++] = character;
}

void say(const char *format, ...)
{
    va_list arguments;

    memset(line, 0, sizeof(line));
    line_length = 0;
    va_start(arguments, format);
    format_text(add_to_line, format, arguments);
    va_end(arguments);
    secure_log("trustshadow: %s", line);
    put(AT(page), line, sizeof(line));
    ASK(REQUEST_SAY, 0);
}
