// SPDX-License-Identifier: Apache-2.0
// The calls of codry/service.h.
#include <secure/memory.h>
#include <secure/payload.h>
#include <secure/random.h>
#include <secure/service.h>

#include "../client/session.h"

SECURE_DATA(lab_key);

static struct session *session;

static secure_result exchange(struct secure_param params[SECURE_PARAMS])
{
    static uint8_t frame[MOST_FRAME_BYTES];
    size_t size = params[1].size;

    if (size > sizeof(frame) || params[2].size < sizeof(frame) ||
        !secure_copy_in(frame, &params[1], 0, size))
        return SECURE_ERROR_BAD_PARAMETERS;
    params[0].a = session_exchange(session, frame, &size);
    params[2].size = size;
    return secure_copy_out(&params[2], 0, frame, size) ? SECURE_OK : SECURE_ERROR_SHORT_BUFFER;
}

static secure_result invoke(void *unused, uint32_t command,
                            struct secure_param params[SECURE_PARAMS])
{
    (void)unused;
    if (!secure_params_are(params, SECURE_VALUE_INOUT, SECURE_MEMORY_IN, SECURE_MEMORY_OUT,
                           SECURE_NONE))
        return SECURE_ERROR_BAD_PARAMETERS;
    if (command == CODRY_EXCHANGE)
        return exchange(params);
    if (command != CODRY_IDENTIFY)
        return SECURE_ERROR_NOT_SUPPORTED;
    if (!secure_copy_out(&params[2], 0, session->party.identity.public_key, KEY_BYTES))
        return SECURE_ERROR_SHORT_BUFFER;
    params[2].size = KEY_BYTES;
    return SECURE_OK;
}

static secure_result open_session(void **unused, struct secure_param params[SECURE_PARAMS])
{
    static uint8_t identity_seed[KEY_BYTES];
    static bool has_identity;
    uint8_t seed[KEY_BYTES];

    (void)unused, (void)params;
    if (session)
        return SECURE_ERROR_BUSY;
    has_identity = has_identity || secure_random(identity_seed, sizeof(identity_seed));
    if (!has_identity || !secure_random(seed, sizeof(seed)))
        return SECURE_ERROR_NOT_SUPPORTED;
    if (!(session = secure_alloc(sizeof(*session))))
        return SECURE_ERROR_OUT_OF_MEMORY;
    session->party = (struct party){false, key_pair_from(identity_seed), key_pair_from(seed)};
    session->lab_key = lab_key_end - lab_key == KEY_BYTES ? lab_key : NULL;
    return SECURE_OK;
}

// Also when Linux's carrier dies, or finds the link cut.
static void close_session(void *unused)
{
    (void)unused;
    session_close(session);
    secure_free(session);
    session = NULL;
}

SECURE_SERVICE(codry, .uuid = CODRY_UUID, .open = open_session, .invoke = invoke,
               .close = close_session);
