// SPDX-License-Identifier: Apache-2.0
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "proxy.h"

void give_up(const char *format, ...)
{
    char line[600];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof(line), format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "trustshadow: %s\n", line);
    _exit(PROXY_ERROR_STATUS);
}

void zombie_attach(struct zombie *zombie)
{
    if (!buffer_allocate(&zombie->session, sizeof(*zombie->exchange), &zombie->buffer))
        give_up("the secure world takes no more buffers");
    zombie->exchange = zombie->buffer.bytes;
    zombie->exchange->answer.data_at = (uintptr_t)zombie->exchange->data;
}

void zombie_run(struct zombie zombie)
{
    zombie_attach(&zombie);
    for (;;) {
        struct shadow_request request;
        uint32_t error;
        int64_t result;

        signals_hand_over(zombie.exchange);
        if ((error = session_invoke(&zombie.session, SHADOW_RUN, &zombie.buffer, 0)))
            give_up("the runtime has stopped answering (%#x)", error);
        request = zombie.exchange->request;
        if (request.kind == REQUEST_END_THREAD)
            break;
        result = serve(&zombie, &request); // After a fork, the child has another exchange
        zombie.exchange->answer.result = result;
    }
    buffer_free(&zombie.buffer);
    session_close(&zombie.session);
}
