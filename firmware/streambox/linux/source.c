// SPDX-License-Identifier: Apache-2.0
#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

#include "../core/symmetric.h"
#include "clock.h"
#include "commands.h"
#include "cuts.h"
#include "failure.h"
#include "files.h"
#include "options.h"
#include "sockets.h"

struct source {
    struct cutting cutting;
    uint32_t rate; // events a second, or 0 for as fast as the engine takes them
    bool seals;
    uint8_t key[SBT_KEY_BYTES];
    void *socket;
    uint32_t sequence;
    uint32_t unacknowledged;
    uint64_t events;
    int64_t started_us;
    int64_t held_us; // by back-pressure
};

// With a key, the hello must promise protection, or Linux could ask for the events in the clear.
static void agree_on_a_key(struct source *source, const char *hello_path, const char *key_path)
{
    uint8_t secret[SBT_KEY_BYTES], owner[SBT_KEY_BYTES], shared[SBT_KEY_BYTES];
    struct sbt_hello hello;

    read_whole(hello_path, &hello, sizeof(hello), "a hello");
    if (hello.magic != SBT_HELLO_MAGIC)
        refuse("%s is not an engine's hello.", hello_path);
    source->seals = hello.protection == SBT_SECURE;
    if (source->seals != (key_path != NULL))
        refuse(key_path ? "The engine wants its events in the clear. If so, leave out --key."
                        : "The engine wants its events encrypted. Give --key.");
    if (!source->seals)
        return;
    read_whole(key_path, secret, sizeof(secret), "a key");
    if (crypto_scalarmult_base(owner, secret) || memcmp(owner, hello.owner, sizeof(owner)) ||
        crypto_scalarmult(shared, secret, hello.exchange))
        refuse("%s is for another owner than %s.", hello_path, key_path);
    memcpy(source->key, sbt_keys_of(shared, &hello).ingress, SBT_KEY_BYTES);
}

static struct stream stream_from(const char *path, uint32_t fields)
{
    size_t size;
    const uint32_t *words = map_whole(path, &size);

    if (size % (fields * sizeof(*words)))
        refuse("%s ends within an event of %u fields.", path, fields);
    return (struct stream){words, size ? words + size / sizeof(*words) : words, 0};
}

static void await_engine(struct source *source, uint32_t most_unacknowledged)
{
    for (; source->unacknowledged > most_unacknowledged; source->unacknowledged--) {
        int size = zmq_recv(source->socket, NULL, 0, 0);

        if (size)
            fail("The engine %s, after %" PRIu64 " events were sent.",
                 size < 0 ? "fell silent" : "gave up", source->events);
    }
}

static void seal(const struct source *source, struct sbt_frame *frame, const void *events, void *to,
                 size_t size)
{
    randombytes_buf(frame->nonce, sizeof(frame->nonce));
    crypto_aead_chacha20poly1305_ietf_encrypt_detached(
        to, frame->tag, NULL, events, size, (const uint8_t *)frame,
        offsetof(struct sbt_frame, nonce), NULL, frame->nonce, source->key);
}

// A frame is stamped with when it was due, so that the verifier sees how long it was held up.
static void send_cut(struct source *source, const struct cut *cut)
{
    uint32_t fields = cut->events ? source->cutting.fields : 0;
    size_t size = (size_t)cut->value * fields * sizeof(uint32_t);

    source->events += fields ? cut->value : 0;

    int64_t due_us = source->rate ? (int64_t)(source->events * 1e6 / source->rate)
                                  : now_us() - source->started_us;
    struct sbt_frame frame = {
        SBT_FRAME_MAGIC, source->sequence++, cut->stream, fields,
        cut->value,      due_us / 1000,      {0},         {0},
    };
    zmq_msg_t events;

    if (source->seals ? zmq_msg_init_size(&events, size)
                      : zmq_msg_init_data(&events, (void *)cut->events, size, NULL, NULL))
        fail("There is no memory left.");
    if (source->seals)
        seal(source, &frame, cut->events, zmq_msg_data(&events), size);
    sleep_us(source->started_us + due_us - now_us());
    source->held_us -= now_us();
    await_engine(source, SOCKETS_MOST_UNACKNOWLEDGED - 1);
    source->held_us += now_us();
    if (zmq_send(source->socket, &frame, sizeof(frame), size ? ZMQ_SNDMORE : 0) < 0 ||
        (size && zmq_msg_send(&events, source->socket, 0) < 0))
        fail("A frame cannot be sent: %s.", zmq_strerror(zmq_errno()));
    zmq_msg_close(&events);
    source->unacknowledged++;
}

void run_source(char **words)
{
    struct source source = {.cutting = {.fields = 3, .batch = 100000, .period_ms = 1000}};
    const char *engine, *hello, *key = NULL, *files[SBT_STREAMS] = {0};
    uint32_t patience_s = DEFAULT_PATIENCE_S, stream_count = 0;
    const struct option options[] = {
        {"--engine", .text = &engine, .is_required = true},
        {"--hello", .text = &hello, .is_required = true},
        {"--key", .text = &key},
        {"--events", .text = &files[0], .is_required = true},
        {"--second", .text = &files[1]},
        {"--fields", .number = &source.cutting.fields, 3, 4},
        {"--batch", .number = &source.cutting.batch, 1, SBT_MOST_BATCH_BYTES / 16},
        {"--period-ms", .number = &source.cutting.period_ms, 1, INT32_MAX},
        {"--lateness-ms", .number = &source.cutting.lateness_ms, 0, INT32_MAX},
        {"--rate", .number = &source.rate, 0, UINT32_MAX},
        {"--patience-s", .number = &patience_s, 1, MOST_PATIENCE_S},
        {0},
    };
    struct stream streams[SBT_STREAMS];
    size_t count;

    options_parse(words, options);
    agree_on_a_key(&source, hello, key);
    source.socket = socket_connect(ZMQ_DEALER, engine, patience_s);
    for (; stream_count < SBT_STREAMS && files[stream_count]; stream_count++)
        streams[stream_count] = stream_from(files[stream_count], source.cutting.fields);

    struct cut *cuts = cut_streams(streams, stream_count, &source.cutting, &count);

    source.started_us = now_us();
    for (size_t n = 0; n < count; n++)
        send_cut(&source, &cuts[n]);
    await_engine(&source, 0);
    printf("{\"events\": %" PRIu64 ", \"frames\": %zu, \"held_us\": %" PRId64 "}\n", source.events,
           count, source.held_us);
    free(cuts);
    sockets_close();
}
