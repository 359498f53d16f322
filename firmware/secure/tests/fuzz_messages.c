// SPDX-License-Identifier: Apache-2.0
// Sends messages and page lists whose fields lie at the edges that the checks draw.
#include <assert.h>
#include <stdlib.h>

#include "mock_ram.h"

#define LIST (RAM_START + PAGE)
#define PICK(...) pick((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / 8)

static const uint8_t *input, *input_end;
static size_t open_sessions;

static uint8_t next(void)
{
    return input < input_end ? *input++ : 0;
}

// One of the choices, one beside it, or any number at all.
static uint64_t pick(const uint64_t *choices, size_t count)
{
    uint8_t how = next();
    uint64_t number = choices[how % 32 % count];

    for (int i = 0; how / 32 == 7 && i < 8; i++)
        number = number << 8 | next();
    return how / 32 == 6 ? number + (uint64_t)(int8_t)next() : number;
}

static uint64_t any_address(void)
{
    return PICK(LIST, RAM_START, SECURE_END, SECURE_START - PAGE, RAM_END - PAGE, SECURE_START,
                SECURE_END - PAGE, RAM_END, RAM_START - PAGE, 0, -PAGE);
}

static uint64_t any_size(void)
{
    return PICK(0, 1, PAGE, 2 * PAGE, 3 * PAGE, SECURE_MAX_BUFFER_BYTES, 1ull << 32, UINT64_MAX);
}

static secure_result invoke(void *session, uint32_t command, struct secure_param *params)
{
    static uint8_t copy[SECURE_MAX_BUFFER_BYTES];

    assert(session == &open_sessions && open_sessions);
    for (struct secure_param *param = params; param < params + SECURE_PARAMS; param++) {
        size_t offset = any_size(), size = any_size();
        bool fits = (unsigned __int128)offset + size <= param->size;
        bool both_ways = param->kind == SECURE_MEMORY_INOUT;

        assert(param->size <= SECURE_MAX_BUFFER_BYTES);
        assert(secure_copy_in(copy, param, offset, size) ==
               (fits && (both_ways || param->kind == SECURE_MEMORY_IN)));
        assert(secure_copy_out(param, offset, copy, size) ==
               (fits && (both_ways || param->kind == SECURE_MEMORY_OUT)));
    }
    return command;
}

static secure_result open_session(void **session, struct secure_param *params)
{
    *session = &open_sessions;
    open_sessions += params[0].a == SECURE_OK;
    return params[0].a;
}

static void close_session(void *session)
{
    assert(session == &open_sessions && open_sessions--);
}

static void send_one(void)
{
    uint64_t address = any_address();
    struct message message = {0};
    uint32_t status;

    for (uint64_t *entry = at(LIST), count = next() % 5; count--; entry++)
        *entry = any_address();
    message.header.command = (uint32_t)PICK(0, 1, 2, 3, 4, 5);
    message.header.session = (uint32_t)PICK(1, 2, 0);
    message.header.param_count = (uint32_t)PICK(2, 1, 0, 4, 6, 7);
    for (size_t i = 0; i < message.header.param_count && i < MESSAGE_MAX_PARAMS; i++) {
        message.params[i].attributes = PICK(0x101, 0x20a, 0, 1, 2, 3, 5, 6, 7, 9, 10, 11);
        message.params[i].memory.start = next() % 2 ? any_address() : any_size();
        message.params[i].memory.size = any_size();
        message.params[i].memory.cookie = PICK(0, 1);
    }
    for (size_t i = 0; i < sizeof(message); i++)
        normal_ram_write(&exchange.ram, address + i, (uint8_t *)&message + i, 1);
    status = message_handle(&exchange, address);
    assert(status == SMC_OK || status == SMC_BAD_ADDRESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct secure_service service = {
        .open = open_session, .invoke = invoke, .close = close_session};

    power_on(&service);
    open_sessions = 0;
    for (input = data, input_end = data + size; input < input_end;)
        send_one();
    return 0;
}
