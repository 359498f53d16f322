// SPDX-License-Identifier: Apache-2.0
#include "channel.h"

#include <sodium/crypto_aead_chacha20poly1305.h>
#include <sodium/crypto_generichash.h>
#include <sodium/crypto_kx.h>

#define SEALED_AT offsetof(struct message, kind)
#define HEAD_BYTES (offsetof(struct message, bytes) - SEALED_AT)

struct key_pair key_pair_from(const uint8_t seed[KEY_BYTES])
{
    struct key_pair pair;

    crypto_kx_seed_keypair(pair.public_key, pair.secret_key, seed);
    return pair;
}

static bool exchange(struct channel *keys, bool is_cloud, const struct key_pair *ours,
                     const uint8_t *theirs)
{
    return !(is_cloud ? crypto_kx_server_session_keys : crypto_kx_client_session_keys)(
        keys->receiving_key, keys->sending_key, ours->public_key, ours->secret_key, theirs);
}

// The identities' keys say who speaks, and the ephemeral ones that it is for this recording.
bool channel_agree(struct channel *channel, const struct party *ours,
                   const uint8_t their_identity[KEY_BYTES],
                   const uint8_t their_ephemeral[KEY_BYTES])
{
    struct channel lasting, fresh;

    if (!exchange(&lasting, ours->is_cloud, &ours->identity, their_identity) ||
        !exchange(&fresh, ours->is_cloud, &ours->ephemeral, their_ephemeral))
        return false;
    *channel = (struct channel){0};
    crypto_generichash(channel->receiving_key, KEY_BYTES, fresh.receiving_key, KEY_BYTES,
                       lasting.receiving_key, KEY_BYTES);
    crypto_generichash(channel->sending_key, KEY_BYTES, fresh.sending_key, KEY_BYTES,
                       lasting.sending_key, KEY_BYTES);
    return true;
}

size_t channel_seal(struct channel *channel, const struct message *message,
                    uint8_t frame[MOST_FRAME_BYTES])
{
    const uint64_t nonce[2] = {channel->sent++};

    crypto_aead_chacha20poly1305_ietf_encrypt(frame, NULL, (const uint8_t *)message + SEALED_AT,
                                              HEAD_BYTES + message->size, NULL, 0, NULL,
                                              (const uint8_t *)nonce, channel->sending_key);
    return HEAD_BYTES + message->size + TAG_BYTES;
}

bool channel_open(struct channel *channel, const uint8_t *frame, size_t size,
                  struct message *message)
{
    const uint64_t nonce[2] = {channel->received++};

    if (size < HEAD_BYTES + TAG_BYTES || size > MOST_FRAME_BYTES)
        return false;
    message->size = size - HEAD_BYTES - TAG_BYTES;
    return !crypto_aead_chacha20poly1305_ietf_decrypt((uint8_t *)message + SEALED_AT, NULL, NULL,
                                                      frame, size, NULL, 0, (const uint8_t *)nonce,
                                                      channel->receiving_key);
}
