// SPDX-License-Identifier: Apache-2.0
#include <secure/log.h>
#include <secure/random.h>
#include <sodium/crypto_stream_chacha20.h>
#include <sodium/randombytes.h>
#include <sodium/utils.h>
#include <string.h>

#include "board.h"

_Static_assert(BOARD_SEED_BYTES == crypto_stream_chacha20_KEYBYTES, "the seed is a key");

// The seed is replaced at each use, so that it tells nothing of the bytes before.
bool secure_random(void *bytes, size_t size)
{
    static const uint8_t for_bytes[crypto_stream_chacha20_NONCEBYTES] = {0};
    static const uint8_t for_seed[crypto_stream_chacha20_NONCEBYTES] = {1};
    uint8_t next[BOARD_SEED_BYTES];

    if (!board.has_seed)
        return false;
    crypto_stream_chacha20(bytes, size, for_bytes, board.seed);
    crypto_stream_chacha20(next, sizeof(next), for_seed, board.seed);
    memcpy(board.seed, next, sizeof(next));
    sodium_memzero(next, sizeof(next));
    return true;
}

// libsodium's keys come from here, in place of its own randombytes.c.
void randombytes_buf(void *const bytes, const size_t size)
{
    if (!secure_random(bytes, size))
        secure_panic("libsodium needs random bytes, and the board has none");
}
