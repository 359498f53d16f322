// SPDX-License-Identifier: Apache-2.0
#include "mock_world.h"

#include <assert.h>
#include <lz4.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../cloud/buffers.h"
#include "../cloud/world.h"
#include "fake_gpu.h"

#define MOST_ANSWERS 200

struct mock mock;

static struct message *answers[MOST_ANSWERS];
static size_t given, taken;

static size_t message_bytes(const struct message *message)
{
    return offsetof(struct message, bytes) + message->size;
}

void mock_reset(void)
{
    gpu_shim_close(&mock.client);
    memset(&mock, 0, sizeof(mock));
    assert(given == taken);
    fake_power_on();
}

void __real_port_write(enum port_bank bank, uint32_t offset, uint32_t value);

void __wrap_port_write(enum port_bank bank, uint32_t offset, uint32_t value)
{
    if (bank == PORT_BRIDGE && value) {
        mock.writes_before_the_last_reset = mock.writes;
        mock.writes = 0;
    }
    mock.writes = ((mock.writes * 31 + bank) * 1000003 + offset) * 1000003 + value;
    __real_port_write(bank, offset, value);
}

static void look_for_placeholders(const struct message *message)
{
    static uint32_t words[MOST_EDITS_BYTES / sizeof(uint32_t)];
    size_t size = message->number ? message->number : message->size;

    if (message->number)
        LZ4_decompress_safe((const char *)message->bytes, (char *)words, message->size, size);
    else
        memcpy(words, message->bytes, size);
    for (size_t n = 0; n < size / sizeof(*words); n++)
        mock.has_sent_a_placeholder |= words[n] == 0x30000005;
}

void world_send(const struct message *message)
{
    static struct message answer;
    const char *fault = gpu_shim_take(&mock.client, message);

    if (fault)
        world_fail(fault);
    if (message->kind == MESSAGE_MEMORY)
        look_for_placeholders(message);
    while (mock.client.owes_answer) {
        gpu_shim_give(&mock.client, &answer);
        assert(given - taken < MOST_ANSWERS);
        answers[given++ % MOST_ANSWERS] =
            memcpy(malloc(sizeof(answer)), &answer, message_bytes(&answer));
    }
}

bool world_receive(struct message *message, bool waits)
{
    if (!waits)
        return false;
    assert(taken < given);

    struct message *answer = answers[taken++ % MOST_ANSWERS];

    memcpy(message, answer, message_bytes(answer));
    free(answer);
    return true;
}

uint32_t *world_map_buffer(size_t size)
{
    (void)size;
    return mock.next_buffer;
}

void world_unmap_buffer(uint32_t *words, size_t size)
{
    (void)words, (void)size;
}

void world_interrupt(void)
{
    mock.interrupts++;
}

void world_fail(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    abort();
}

void *world_allocate(size_t size)
{
    return calloc(1, size);
}
