// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <regex.h>
#include <string.h>

#include "report.h"

#define NAME "[A-Za-z][A-Za-z0-9_.-]{0,63}"
#define COUNT "[1-9][0-9]{0,14}"
#define VALUE "[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?"
#define NOT_FINITE "[+-]?([nN][aA][nN]|[iI][nN][fF]([iI][nN][iI][tT][yY])?)"
#define UNIT "[^[:cntrl:] ]{1,32}"

static regex_t grammar;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    assert(!regcomp(&grammar,
                    "^(@[0-9]+ )?((begin|end|mark) " NAME "|end " NAME " " COUNT "|metric " NAME
                    " " VALUE " " UNIT "|sample " NAME " (" VALUE "|" NOT_FINITE ") " UNIT
                    "|artifact /[^[:cntrl:]]*)$",
                    REG_EXTENDED | REG_NOSUB));
    return 0;
}

// Whatever the parser accepts, the documented grammar must accept too.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct report_reader reader = {0};
    struct report report;
    size_t length;

    for (size_t i = 0; i <= size; i++)
        if (report_reader_take(&reader, i < size ? (char)data[i] : '\n', &length) &&
            !report_parse(reader.line, length, &report))
            assert(strlen(reader.line) == length && !regexec(&grammar, reader.line, 0, NULL, 0));
    return 0;
}
