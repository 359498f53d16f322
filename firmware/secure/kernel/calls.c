// SPDX-License-Identifier: Apache-2.0
// Calls from the normal world, as far as their registers go. core/messages.c does the rest.
#include <secure/log.h>
#include <stdatomic.h>
#include <string.h>

#include "board.h"
#include "cpu.h"
#include "kernel.h"
#include "messages.h"

extern const struct secure_service services_start[], services_end[];

enum state { BOOTING, IDLE, BUSY, DEAD };

static _Atomic enum state state;
static uint64_t message_in_progress;
static struct exchange exchange;

void calls_start(void)
{
    memcpy(exchange.ram.ranges, board.normal_ram, sizeof(board.normal_ram));
    exchange.sessions.services = services_start;
    exchange.sessions.service_count = (size_t)(services_end - services_start);
    for (const struct secure_service *each = services_start; each < services_end; each++) {
        if (!each->invoke)
            secure_panic("%s has no invoke", each->name);
        for (const struct secure_service *other = services_start; other < each; other++)
            if (!memcmp(&each->uuid, &other->uuid, sizeof(each->uuid)))
                secure_panic("%s and %s have the same UUID", other->name, each->name);
        secure_log("serving %s on %s", each->name, board.name);
    }
    state = IDLE;
}

static _Noreturn void answer(uint32_t status)
{
    cpu_end_call(status, 0, 0, 0);
}

void calls_fast(uint32_t function)
{
    switch (function) {
    case SMC_PROTOCOL_UID:
        cpu_end_call(0x384fb3e0, 0xe7f811e3, 0xaf630002, 0xa5d5c51b);
    case SMC_PROTOCOL_REVISION:
        cpu_end_call(2, 0, 0, 0);
    case SMC_OS_REVISION:
        cpu_end_call(1, 0, 0, 0);
    case SMC_EXCHANGE_CAPABILITIES:
        cpu_end_call(SMC_OK, CAPABILITY_DYNAMIC_SHM | CAPABILITY_NULL_BUFFER, 0, 0);
    case SMC_DISABLE_SHM_CACHE: // Linux asks for cached buffers until none is available
        answer(SMC_NOT_AVAILABLE);
    case SMC_ENABLE_SHM_CACHE:
        answer(SMC_OK);
    default:
        answer(SMC_UNKNOWN_FUNCTION);
    }
}

void calls_yielding(uint32_t function, uint32_t address_high, uint32_t address_low)
{
    uint64_t address = (uint64_t)address_high << 32 | address_low;
    enum state found = IDLE;
    uint32_t status;

    if (function != SMC_CALL_WITH_MESSAGE)
        answer(SMC_UNKNOWN_FUNCTION);
    if (!atomic_compare_exchange_strong(&state, &found, BUSY)) {
        if (found == DEAD)
            answer(message_refuse(&exchange.ram, address, SECURE_ERROR_TARGET_DEAD));
        answer(SMC_NO_FREE_THREAD); // Linux sleeps until the other call ends, and tries again
    }
    message_in_progress = address;
    status = message_handle(&exchange, address);
    state = IDLE;
    answer(status);
}

void calls_abandon(void)
{
    if (state == BOOTING) {
        secure_log("cannot start, so the board stops here");
        for (;;)
            cpu_sleep();
    }
    if (atomic_exchange(&state, DEAD) == DEAD) // Even refusing has faulted
        answer(SMC_NOT_AVAILABLE);
    secure_log("every call fails from now on");
    answer(message_refuse(&exchange.ram, message_in_progress, SECURE_ERROR_TARGET_DEAD));
}
