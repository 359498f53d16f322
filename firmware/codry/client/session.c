// SPDX-License-Identifier: Apache-2.0
#include "session.h"

#include <sodium/utils.h>
#include <string.h>

#include "recording.h"

static int digit_of(char letter)
{
    return letter >= 'a' ? letter - 'a' + 10 : letter - '0';
}

// A credential is a recording with no events, since those are what the lab signs.
static bool read_credential(const uint8_t *bytes, size_t size, const uint8_t *lab_key,
                            uint8_t identity[KEY_BYTES])
{
    struct recording credential;

    if (!lab_key || recording_open(&credential, bytes, size, &(size_t){0}) ||
        recording_check_signature(&credential, lab_key, 1) != RECORDING_TRUSTED)
        return false;

    const char *hex = recording_find_property(&credential, "codry_cloud");

    if (!hex || strlen(hex) != 2 * KEY_BYTES)
        return false;
    for (size_t n = 0; n < KEY_BYTES; n++)
        identity[n] = digit_of(hex[2 * n]) * 16 + digit_of(hex[2 * n + 1]);
    return true;
}

static const char *take_hello(struct session *session, const uint8_t *frame, size_t size)
{
    uint8_t identity[KEY_BYTES];
    struct hello hello = {0};

    if (size >= sizeof(hello))
        memcpy(&hello, frame, sizeof(hello));
    if (hello.magic != WIRE_MAGIC)
        return "What has come is no hello of CoDry's.";
    if (!read_credential(frame + sizeof(hello), size - sizeof(hello), session->lab_key, identity) ||
        !channel_agree(&session->channel, &session->party, identity, hello.ephemeral))
        return "The cloud has no credential that this lab has signed.";
    session->stage = OWES_HELLO;
    return NULL;
}

static const char *take(struct session *session, const uint8_t *frame, size_t size)
{
    if (session->stage == AWAITS_HELLO)
        return take_hello(session, frame, size);
    if (!channel_open(&session->channel, frame, size, &session->message))
        return "A message has been altered, or is not the cloud's.";
    return gpu_shim_take(&session->shim, &session->message);
}

static size_t give(struct session *session, uint8_t *frame)
{
    if (session->stage == OWES_HELLO) {
        struct hello hello = {.magic = WIRE_MAGIC};

        memcpy(hello.ephemeral, session->party.ephemeral.public_key, KEY_BYTES);
        memcpy(frame, &hello, sizeof(hello));
        session->stage = IS_OPEN;
        return sizeof(hello);
    }
    if (!session->shim.owes_answer)
        return 0;
    gpu_shim_give(&session->shim, &session->message);
    return channel_seal(&session->channel, &session->message, frame);
}

enum codry_progress session_exchange(struct session *session, uint8_t frame[MOST_FRAME_BYTES],
                                     size_t *size)
{
    if (*size && !session->fault)
        session->fault = take(session, frame, *size);
    if (session->fault) {
        gpu_shim_close(&session->shim);
        memcpy(frame, session->fault, *size = strlen(session->fault));
        return CODRY_FAILED;
    }
    *size = give(session, frame);
    return session->shim.owes_answer ? CODRY_HAS_MORE
           : session->shim.has_ended ? CODRY_ENDED
                                     : CODRY_LISTENS;
}

void session_close(struct session *session)
{
    gpu_shim_close(&session->shim);
    sodium_memzero(&session->party, sizeof(session->party));
    sodium_memzero(&session->channel, sizeof(session->channel));
}
