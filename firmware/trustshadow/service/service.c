// SPDX-License-Identifier: Apache-2.0
// The runtime's door. A session stands for one thread of a shielded program.
#include <asm/unistd.h>
#include <secure/memory.h>

#include "application.h"
#include "calls.h"

#define DEVICE_KEY_BYTES 32

static secure_result start(struct thread **seat, const struct secure_param *manifest)
{
    struct application *application;
    secure_result result = application_accept(manifest, &application);

    if (result != SECURE_OK)
        return result;
    *seat = thread_create(process_create(application, NULL), exec_first_program);
    application_release(application);
    return *seat ? SECURE_OK : SECURE_ERROR_OUT_OF_MEMORY;
}

static secure_result claim(struct thread **seat, uint64_t ticket)
{
    for (unsigned number = 0; ticket && number < SHADOW_MAX_THREADS; number++) {
        if (threads[number] && threads[number]->ticket == ticket) {
            threads[number]->ticket = 0;
            *seat = threads[number];
            return SECURE_OK;
        }
    }
    return SECURE_ERROR_ITEM_NOT_FOUND;
}

static secure_result run(struct thread *thread, const struct secure_param *buffer)
{
    struct shadow_request leave = {.kind = REQUEST_END_THREAD};
    struct shadow_answer answer;

    if (buffer->size != sizeof(struct shadow_exchange) ||
        !secure_copy_in(&answer, buffer, offsetof(struct shadow_exchange, answer), sizeof(answer)))
        return SECURE_ERROR_BAD_PARAMETERS;
    if (thread->has_ended)
        return secure_copy_out(buffer, 0, &leave, sizeof(leave)) ? SECURE_OK : SECURE_ERROR_GENERIC;
    exchange = buffer;
    thread->data_at = answer.data_at;
    thread_resume(thread);
    return SECURE_OK;
}

static secure_result invoke(void *session, uint32_t command,
                            struct secure_param params[SECURE_PARAMS])
{
    struct thread **seat = session;

    if (!secure_params_are(params, SECURE_MEMORY_INOUT, SECURE_VALUE_IN, SECURE_NONE, SECURE_NONE))
        return SECURE_ERROR_BAD_PARAMETERS;
    if ((command == SHADOW_RUN) != (*seat != NULL))
        return SECURE_ERROR_BAD_STATE;
    switch (command) {
    case SHADOW_RUN:
        return run(*seat, params);
    case SHADOW_START:
        return start(seat, params);
    case SHADOW_CLAIM:
        return claim(seat, (uint64_t)params[1].a << 32 | params[1].b);
    case SHADOW_LEND:
        return pages_borrow_zone(params);
    case SHADOW_DEVICE_KEY:
        return secure_copy_out(params, 0, application_device_key(), DEVICE_KEY_BYTES)
                   ? SECURE_OK
                   : SECURE_ERROR_SHORT_BUFFER;
    default:
        return SECURE_ERROR_NOT_SUPPORTED;
    }
}

static secure_result open_seat(void **session, struct secure_param params[SECURE_PARAMS])
{
    (void)params;
    *session = secure_alloc(sizeof(struct thread *));
    return *session ? SECURE_OK : SECURE_ERROR_OUT_OF_MEMORY;
}

static void close_seat(void *session)
{
    struct thread **seat = session;

    if (*seat)
        thread_destroy(*seat);
    secure_free(seat);
}

SECURE_SERVICE(trustshadow, .uuid = SHADOW_UUID, .open = open_seat, .invoke = invoke,
               .close = close_seat);
