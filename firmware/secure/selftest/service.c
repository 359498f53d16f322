// SPDX-License-Identifier: Apache-2.0
// Uses all that the kernel offers, for client.c to judge.
#include <secure/clock.h>
#include <secure/device.h>
#include <secure/memory.h>
#include <secure/payload.h>
#include <secure/random.h>
#include <sodium/crypto_sign_ed25519.h>

#include "parts.h"
#include "selftest.h"

#define QUIET_US 20000
#define PATIENCE_US 20000000
#define NO_SUCH_LINE 5000

SECURE_DATA(motto);

static uint32_t open_sessions;

static uint32_t core(void)
{
    uint64_t mpidr;

    __asm__ volatile("mrs %0, mpidr_el1" : "=r"(mpidr));
    return mpidr & 0xff;
}

static uint8_t *copy_of(const struct secure_param *param)
{
    uint8_t *copy = secure_alloc(param->size);

    if (copy && secure_copy_in(copy, param, 0, param->size))
        return copy;
    secure_free(copy);
    return NULL;
}

static secure_result give(struct secure_param *param, const void *bytes, size_t size)
{
    param->size = size;
    return secure_copy_out(param, 0, bytes, size) ? SECURE_OK : SECURE_ERROR_SHORT_BUFFER;
}

static secure_result reverse(struct secure_param params[SECURE_PARAMS])
{
    uint8_t *text = copy_of(&params[0]), *raised = copy_of(&params[2]);
    secure_result result = SECURE_ERROR_OUT_OF_MEMORY;
    size_t size = params[0].size;

    if (text && raised) {
        for (size_t i = 0; i < size / 2; i++) {
            uint8_t first = text[i];

            text[i] = text[size - 1 - i];
            text[size - 1 - i] = first;
        }
        for (size_t i = 0; i < params[2].size; i++)
            raised[i]++;
        give(&params[2], raised, params[2].size);
        result = give(&params[1], text, size);
    }
    secure_free(text);
    secure_free(raised);
    return result;
}

static uint32_t exhaust_heap(void)
{
    void **chain = NULL, **block;
    size_t total = 0;

    for (size_t size = SIZE_MAX / 2 + 1; size >= sizeof(void *); size /= 2)
        for (; (block = secure_alloc(size)); chain = block, total += size)
            *block = chain;
    for (; chain; chain = block) {
        block = *chain;
        secure_free(chain);
    }
    return (uint32_t)(total >> 10);
}

static uint32_t exhaust_dma(void)
{
    struct secure_dma chain = {0}, block;
    size_t total = 0;

    for (size_t size = SIZE_MAX / 2 + 1; size >= SECURE_PAGE_BYTES; size /= 2)
        for (; secure_dma_alloc(&block, size); chain = block, total += size)
            *(struct secure_dma *)block.memory = chain;
    for (; chain.memory; chain = block) {
        block = *(struct secure_dma *)chain.memory;
        secure_dma_free(&chain);
    }
    return (uint32_t)(total >> 10);
}

static uint32_t hear_alarm(void)
{
    uint32_t saw = !secure_interrupt_wait(alarm_line, QUIET_US) * SELFTEST_SAW_QUIET_BEFORE;

    alarm_start();
    saw |= secure_interrupt_wait(alarm_line, PATIENCE_US) * SELFTEST_SAW_RING;
    saw |= secure_interrupt_wait(alarm_line, 0) * SELFTEST_SAW_STILL_RINGING;
    alarm_stop();
    secure_interrupt_claim(alarm_line);
    saw |= !secure_interrupt_wait(alarm_line, QUIET_US) * SELFTEST_SAW_QUIET_AFTER;
    secure_interrupt_release(alarm_line);
    return saw | !secure_interrupt_claim(NO_SUCH_LINE) * SELFTEST_SAW_NO_SUCH_LINE;
}

static secure_result verify(const struct secure_param params[SECURE_PARAMS])
{
    uint8_t key[crypto_sign_ed25519_PUBLICKEYBYTES], signature[crypto_sign_ed25519_BYTES];
    uint8_t *message = copy_of(&params[2]);
    bool is_genuine = message && secure_copy_in(key, &params[0], 0, sizeof(key)) &&
                      secure_copy_in(signature, &params[1], 0, sizeof(signature)) &&
                      !crypto_sign_ed25519_verify_detached(signature, message, params[2].size, key);

    secure_free(message);
    return is_genuine ? SECURE_OK : SECURE_ERROR_SECURITY;
}

static secure_result invoke(void *session, uint32_t command,
                            struct secure_param params[SECURE_PARAMS])
{
    struct secure_param *first = &params[0];
    uint64_t start_us;
    uint8_t random[32];
    uint32_t held;

    switch (command) {
    case SELFTEST_COUNT:
        first->a = ++*(uint32_t *)session;
        first->b = core();
        return SECURE_OK;
    case SELFTEST_VALUES:
        if (!secure_params_are(params, SECURE_VALUE_IN, SECURE_VALUE_OUT, SECURE_VALUE_INOUT,
                               SECURE_NONE))
            return SECURE_ERROR_BAD_PARAMETERS;
        params[1].a = first->a + first->b;
        params[1].b = first->a - first->b;
        held = params[2].a;
        params[2].a = params[2].b;
        params[2].b = held;
        return SECURE_OK;
    case SELFTEST_REVERSE:
        return reverse(params);
    case SELFTEST_EXHAUST:
        first->a = exhaust_heap();
        first->b = exhaust_dma();
        return SECURE_OK;
    case SELFTEST_DELAY:
        start_us = secure_now_us();
        secure_delay_us(first->a);
        first->a = (uint32_t)(secure_now_us() - start_us);
        first->b = core();
        return SECURE_OK;
    case SELFTEST_ALARM:
        first->a = hear_alarm();
        return SECURE_OK;
    case SELFTEST_DMA:
        return copy_by_dma(params);
    case SELFTEST_RANDOM:
        return secure_random(random, sizeof(random)) ? give(first, random, sizeof(random))
                                                     : SECURE_ERROR_NOT_SUPPORTED;
    case SELFTEST_VERIFY:
        return verify(params);
    case SELFTEST_MOTTO:
        params[1].a = (uint32_t)(uintptr_t)motto;
        params[1].b = (uint32_t)secure_measured_bytes;
        return give(first, motto, (size_t)(motto_end - motto));
    case SELFTEST_ACCESS:
        first->a = try_accesses();
        return SECURE_OK;
    case SELFTEST_FAULT:
        commit_fault(first->a);
        return SECURE_OK;
    default:
        return SECURE_ERROR_NOT_SUPPORTED;
    }
}

static secure_result open_session(void **session, struct secure_param params[SECURE_PARAMS])
{
    if (params[0].b != SECURE_OK)
        return params[0].b;
    if (!(*session = secure_alloc(sizeof(uint32_t))))
        return SECURE_ERROR_OUT_OF_MEMORY;
    *(uint32_t *)*session = params[0].a;
    params[0].a = open_sessions++;
    return SECURE_OK;
}

static void close_session(void *session)
{
    secure_free(session);
    open_sessions--;
}

SECURE_SERVICE(selftest, .uuid = SELFTEST_UUID, .open = open_session, .invoke = invoke,
               .close = close_session);
