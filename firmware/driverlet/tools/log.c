// SPDX-License-Identifier: Apache-2.0
// The log trustlet's client.
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

static void require(TEEC_Result result)
{
    if (result == TEEC_ERROR_EXCESS_DATA)
        errx(EXIT_BAD_INPUT, "the log is full, or the entry is over %d bytes", LOG_TEXT_BYTES);
    if (result != TEEC_SUCCESS)
        errx(EXIT_FAILURE, "the card cannot be reached (%#x). Are its templates loaded?", result);
}

static void connect_to_log(void)
{
    require_unbound("bcm2835-sdhost");
    secure_connect((TEEC_UUID)LOG_UUID);
}

int log_append(const char *text)
{
    TEEC_Operation operation = {
        .paramTypes = TEEC_PARAM_TYPES(TEEC_VALUE_OUTPUT, TEEC_MEMREF_TEMP_INPUT, 0, 0),
        .params[1].tmpref = {(void *)text, strlen(text)},
    };

    connect_to_log();
    require(secure_call(LOG_APPEND, &operation));
    printf("%u\n", operation.params[0].value.a);
    return EXIT_SUCCESS;
}

int log_print(void)
{
    char text[LOG_TEXT_BYTES];

    connect_to_log();
    for (uint32_t number = 0;; number++) {
        TEEC_Operation operation = {
            .paramTypes = TEEC_PARAM_TYPES(TEEC_VALUE_INPUT, TEEC_MEMREF_TEMP_OUTPUT, 0, 0),
            .params = {{.value.a = number}, {.tmpref = {text, sizeof(text)}}},
        };
        TEEC_Result result = secure_call(LOG_READ, &operation);

        if (result == TEEC_ERROR_ITEM_NOT_FOUND)
            return EXIT_SUCCESS;
        require(result);
        printf("%.*s\n", (int)operation.params[1].tmpref.size, text);
    }
}
