// SPDX-License-Identifier: Apache-2.0
// The data plane. It knows nothing of operators, pipelines or threads, and trusts no request.
#pragma once

#include "audit.h"
#include "uarrays.h"

struct sbt_plane {
    bool is_open;
    enum sbt_protection protection;
    uint32_t started_ms;
    uint32_t calls_under_way;
    struct uarrays uarrays;
    struct audit audit;
    struct {
        uint8_t key[SBT_KEY_BYTES];
        uint32_t next_sequence;
        uint32_t watermarks[SBT_STREAMS];
    } ingress;
    struct {
        uint8_t key[SBT_KEY_BYTES];
        uint32_t next_sequence;
        uint32_t sign_every_ms;
        uint32_t signed_ms;
        // Hashing copies these, and OP-TEE's memcpy goes byte by byte unless they are aligned.
        _Alignas(16) uint8_t chain[SBT_DIGEST_BYTES];
        uint8_t message[SBT_MOST_MESSAGE_BYTES];
    } egress;
};

// `memory` is aligned to a page, and has the settings' `memory_bytes`.
enum sbt_status sbt_start(struct sbt_plane *plane, const struct sbt_settings *settings,
                          void *memory, struct sbt_hello *hello);

// `buffer` holds the events of a frame, or takes a message and then has SBT_MOST_MESSAGE_BYTES.
// It alone may be memory that others can reach: each byte is read or written once.
void sbt_invoke(struct sbt_plane *plane, const struct sbt_request *request, struct sbt_reply *reply,
                void *buffer, size_t buffer_size);
