// SPDX-License-Identifier: Apache-2.0
// It holds no key: the verifier opens what it keeps.
#include <streambox/wire.h>
#include <string.h>
#include <zmq.h>

#include "clock.h"
#include "commands.h"
#include "failure.h"
#include "files.h"
#include "options.h"
#include "sockets.h"

void run_consumer(char **words)
{
    const char *engine, *capture;
    uint32_t patience_s = DEFAULT_PATIENCE_S;
    const struct option options[] = {
        {"--engine", .text = &engine, .is_required = true},
        {"--capture", .text = &capture, .is_required = true},
        {"--patience-s", .number = &patience_s, 1, MOST_PATIENCE_S},
        {0},
    };

    options_parse(words, options);

    FILE *file = create(capture);
    void *socket = socket_connect(ZMQ_PULL, engine, patience_s);
    int64_t started_us = now_us();
    struct sbt_message header = {0};
    zmq_msg_t message;

    zmq_msg_init(&message);
    while (!(header.flags & SBT_LAST) && zmq_msg_recv(&message, socket, 0) >= 0) {
        const uint32_t size = zmq_msg_size(&message), came_ms = (now_us() - started_us) / 1000;

        fwrite((uint32_t[]){size, came_ms}, sizeof(uint32_t), 2, file);
        fwrite(zmq_msg_data(&message), 1, size, file);
        fflush(file);
        if (size >= sizeof(header))
            memcpy(&header, zmq_msg_data(&message), sizeof(header));
    }
    zmq_msg_close(&message);
    finish_writing(file, capture);
    sockets_close();
    if (!(header.flags & SBT_LAST))
        fail("The engine fell silent before its last message.");
}
