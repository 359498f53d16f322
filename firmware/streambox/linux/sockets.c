// SPDX-License-Identifier: Apache-2.0
#include "sockets.h"

#include <stdio.h>
#include <string.h>
#include <zmq.h>

#include "failure.h"

#define STOP_LINGER_MS 200

static void *context, *sockets[2];
static size_t socket_count;
static void *from_source, *to_consumer;
static zmq_msg_t events;

static void set(void *socket, int option, int value)
{
    zmq_setsockopt(socket, option, &value, sizeof(value));
}

static void *new_socket(int type, uint32_t patience_s)
{
    const int64_t most_bytes = SBT_MOST_BATCH_BYTES;

    context = context ? context : zmq_ctx_new();

    void *socket = sockets[socket_count++] = zmq_socket(context, type);

    if (!socket)
        fail("ZeroMQ cannot start: %s.", zmq_strerror(zmq_errno()));
    set(socket, ZMQ_SNDTIMEO, patience_s * 1000);
    set(socket, ZMQ_RCVTIMEO, patience_s * 1000);
    set(socket, ZMQ_LINGER, patience_s * 1000);
    zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &most_bytes, sizeof(most_bytes));
    return socket;
}

void *socket_connect(int type, const char *endpoint, uint32_t patience_s)
{
    void *socket = new_socket(type, patience_s);

    set(socket, ZMQ_LINGER, 0);
    if (zmq_connect(socket, endpoint))
        refuse("%s: %s.", endpoint, zmq_strerror(zmq_errno()));
    return socket;
}

static void bind_and_print(void *socket, const char *endpoint, char end)
{
    char bound[256];

    if (zmq_bind(socket, endpoint) ||
        zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, bound, &(size_t){sizeof(bound)}))
        refuse("%s: %s.", endpoint, zmq_strerror(zmq_errno()));
    printf("%s%c", bound, end);
}

// What is not a frame gets no magic number, so that the data plane refuses it and logs that.
static bool receive(struct arrival *arrival, int timeout_ms)
{
    zmq_pollitem_t item = {.socket = from_source, .events = ZMQ_POLLIN};
    int has_more = 0, parts = 1;

    if (zmq_poll(&item, 1, timeout_ms) != 1)
        return false;
    *arrival = (struct arrival){0};
    zmq_msg_init(&events);

    int size = zmq_recv(from_source, &arrival->frame, sizeof(arrival->frame), 0);

    zmq_getsockopt(from_source, ZMQ_RCVMORE, &has_more, &(size_t){sizeof(has_more)});
    for (; has_more && zmq_msg_recv(&events, from_source, 0) >= 0; parts++)
        has_more = zmq_msg_more(&events);
    if (size != sizeof(arrival->frame) || parts > 2)
        arrival->frame.magic = 0;
    arrival->events = zmq_msg_data(&events);
    arrival->size = zmq_msg_size(&events);
    return true;
}

static void acknowledge(void)
{
    zmq_msg_close(&events);
    zmq_send(from_source, "", 0, ZMQ_DONTWAIT);
}

static bool publish(const void *message, size_t size)
{
    return zmq_send(to_consumer, message, size, 0) >= 0;
}

void sockets_bind(struct ports *ports, const char *source, const char *consumer,
                  uint32_t patience_s)
{
    from_source = new_socket(ZMQ_DEALER, patience_s);
    to_consumer = new_socket(ZMQ_PUSH, patience_s);
    set(from_source, ZMQ_RCVHWM, SOCKETS_MOST_UNACKNOWLEDGED);
    set(from_source, ZMQ_LINGER, STOP_LINGER_MS);
    bind_and_print(from_source, source, ' ');
    bind_and_print(to_consumer, consumer, '\n');
    fflush(stdout);
    ports->receive = receive;
    ports->acknowledge = acknowledge;
    ports->publish = publish;
}

void sockets_stop_source(void)
{
    zmq_send(from_source, "stop", strlen("stop"), ZMQ_DONTWAIT);
}

void sockets_close(void)
{
    while (socket_count)
        zmq_close(sockets[--socket_count]);
    zmq_ctx_term(context);
}
