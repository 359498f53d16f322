// SPDX-License-Identifier: Apache-2.0
#include <assert.h>

#include "mock_ram.h"

#define LIST (RAM_START + PAGE)
#define COOKIE 0x1234

static const secure_result refused = SECURE_ERROR_BAD_PARAMETERS;
static struct message *const message = (struct message *)ram;
static uint8_t seen[3 * PAGE];

// Reads its buffer, once Linux has rewritten the message and the page list beneath it.
static secure_result invoke(void *session, uint32_t command, struct secure_param *params)
{
    (void)session, (void)command;
    memset(at(RAM_START), 0xff, 2 * PAGE);
    assert(!secure_copy_in(seen, params, 1, params->size));
    assert(!secure_copy_in(seen, params, SIZE_MAX, 2));
    assert(!secure_copy_out(params, 0, seen, 1));
    return secure_copy_in(seen, params, 0, params->size) ? SECURE_OK : SECURE_ERROR_GENERIC;
}

static const struct secure_service service = {
    .uuid = {0x00010203, 0x0405, 0x0607, {8, 9, 10, 11, 12, 13, 14, 15}}, .invoke = invoke};

static secure_result send(uint32_t command, uint32_t session, uint32_t count,
                          struct message_param param)
{
    *message = (struct message){{.command = command, .session = session, .param_count = count},
                                {param, param}};
    assert(message_handle(&exchange, RAM_START) == SMC_OK);
    return message->header.result;
}

static uint32_t open_session(void)
{
    struct message_param meta = {ATTRIBUTE_META | SECURE_VALUE_IN,
                                 .uuid = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};

    assert(send(MESSAGE_OPEN_SESSION, 0, 1, meta) == refused);
    assert(send(MESSAGE_OPEN_SESSION, 0, 2, meta) == SECURE_OK);
    return message->header.session;
}

static secure_result share(uint64_t cookie, uint64_t offset, uint64_t size, uint64_t second_page)
{
    uint64_t *list = at(LIST);

    for (size_t i = 0; i < PAGE / sizeof(*list); i++)
        list[i] = i == 1 ? second_page : RAM_END - PAGE;
    return send(MESSAGE_REGISTER, 0, 1,
                (struct message_param){ATTRIBUTE_PHYSICAL_OUT | ATTRIBUTE_PAGE_LIST,
                                       .memory = {LIST + offset, size, cookie}});
}

static secure_result read_window(uint32_t session, uint64_t start, uint64_t size)
{
    return send(MESSAGE_INVOKE, session, 1,
                (struct message_param){SECURE_MEMORY_IN, .memory = {start, size, COOKIE}});
}

static void a_buffer_follows_the_pages_that_were_checked(void)
{
    uint32_t session = open_session();

    memcpy(at(RAM_END - 3), "abc", 3);
    memcpy(at(SECURE_END), "def", 3);
    assert(share(COOKIE, PAGE - 3, 6, SECURE_END) == SECURE_OK);
    assert(read_window(session, 1, 5) == SECURE_OK && !memcmp(seen, "bcdef", 5));
    assert(message->header.origin == ORIGIN_SERVICE);
    assert(read_window(session, 2, 5) == refused && message->header.origin == ORIGIN_KERNEL);
    assert(read_window(session, 2, UINT64_MAX) == refused);
    assert(read_window(session, UINT64_MAX, 2) == refused);
    assert(read_window(session + 1, 0, 1) == refused && read_window(0, 0, 1) == refused);
}

static void only_whole_pages_of_normal_ram_are_shared(void)
{
    const uint64_t bad[] = {SECURE_START, SECURE_END - PAGE, RAM_END, 0, -PAGE, SECURE_END + 8};

    for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++)
        assert(share(COOKIE, 1, PAGE, bad[i]) == refused);
    assert(share(COOKIE, 0, PAGE, SECURE_START) == SECURE_OK); // It ends before that entry
    assert(share(COOKIE, 0, PAGE, SECURE_END) == refused);
    assert(share(0, 0, 0, SECURE_END) == refused);
    assert(share(0, 0, SECURE_MAX_BUFFER_BYTES + 1, SECURE_END) == refused);
    for (uint64_t cookie = 1; cookie < SHARED_REGIONS; cookie++)
        assert(share(cookie, PAGE - 1, SECURE_MAX_BUFFER_BYTES, SECURE_END) == SECURE_OK);
    assert(share(0, 0, 1, SECURE_END) == SECURE_ERROR_OUT_OF_MEMORY);
}

static void a_message_lies_wholly_in_normal_ram(void)
{
    const uint64_t last = SECURE_START - sizeof(struct message_header);
    struct message_header *header = at(last);

    assert(message_handle(&exchange, last) == SMC_OK);
    assert(message_handle(&exchange, last + 1) == SMC_BAD_ADDRESS);
    assert(message_handle(&exchange, UINT64_MAX) == SMC_BAD_ADDRESS);
    header->param_count = 1;
    assert(message_handle(&exchange, last) == SMC_BAD_ADDRESS);
    header->param_count = 1u << 27; // Its size in 32 bits would be 0
    assert(message_handle(&exchange, last) == SMC_OK && header->result == refused);
    assert(send(MESSAGE_INVOKE, open_session(), 5, (struct message_param){0}) == refused);
}

static void ids_are_never_0_or_in_use(void)
{
    assert(open_session() == 1);
    exchange.sessions.last_id = UINT32_MAX;
    assert(open_session() == 2);
    assert(send(MESSAGE_CLOSE_SESSION, 2, 0, (struct message_param){0}) == SECURE_OK);
    assert(send(MESSAGE_CLOSE_SESSION, 2, 0, (struct message_param){0}) == refused);
    assert(open_session() == 3);
}

int main(void)
{
    void (*tests[])(void) = {a_buffer_follows_the_pages_that_were_checked,
                             only_whole_pages_of_normal_ram_are_shared,
                             a_message_lies_wholly_in_normal_ram, ids_are_never_0_or_in_use};

    for (size_t i = 0; i < sizeof(tests) / sizeof(*tests); i++) {
        power_on(&service);
        tests[i]();
    }
}
