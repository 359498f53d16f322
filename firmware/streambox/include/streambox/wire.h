// SPDX-License-Identifier: Apache-2.0
// What passes between the data plane and the stream's owner. Linux only carries it.
// docs/formats/streambox-format.md describes it. All is little-endian.
#pragma once

#include <stdint.h>

#define SBT_HELLO_MAGIC 0x31484253u   // "SBH1"
#define SBT_FRAME_MAGIC 0x31464253u   // "SBF1"
#define SBT_MESSAGE_MAGIC 0x314d4253u // "SBM1"

#define SBT_KEY_BYTES 32
#define SBT_NONCE_BYTES 12
#define SBT_TAG_BYTES 16
#define SBT_DIGEST_BYTES 32
#define SBT_SIGNATURE_BYTES 64

#define SBT_STREAMS 2
#define SBT_END_OF_TIME UINT32_MAX // a stream's last watermark, and no event's time
#define SBT_MOST_BATCH_BYTES (2u << 20)
#define SBT_MOST_RESULT_BYTES (128u << 10) // a larger result leaves in several messages
#define SBT_MOST_AUDIT_BYTES (32u << 10)

enum sbt_protection {
    SBT_INSECURE,      // the baseline: no cryptography and no audit
    SBT_CLEAR_INGRESS, // for a source whose link is trusted
    SBT_SECURE,
};

// The owner must get this unaltered. Both keys of the stream are derived from all of it.
struct sbt_hello {
    uint32_t magic;
    uint32_t protection;
    uint8_t owner[SBT_KEY_BYTES];    // X25519
    uint8_t exchange[SBT_KEY_BYTES]; // X25519, the data plane's for this stream alone
    uint8_t signer[SBT_KEY_BYTES];   // Ed25519, likewise
};

// From the source. The events of a batch follow it.
struct sbt_frame {
    uint32_t magic;
    uint32_t sequence;
    uint32_t stream;
    uint32_t fields; // of each event, or 0 for a watermark
    uint32_t value;  // how many events there are, or the watermark
    uint32_t sent_ms;
    uint8_t nonce[SBT_NONCE_BYTES];
    uint8_t tag[SBT_TAG_BYTES]; // over the events and what stands before the nonce
};

enum sbt_message_flag {
    SBT_HAS_RESULT = 1,
    SBT_MORE_ROWS = 2, // the result goes on in a later message
    SBT_SIGNED = 4,
    SBT_LAST = 8,
};

// To the consumer. Rows, a block of the audit log, a tag and perhaps a signature follow it.
struct sbt_message {
    uint32_t magic;
    uint32_t sequence;
    uint32_t flags;
    uint32_t window;
    uint32_t type;
    uint32_t row_bytes;
    uint32_t audit_bytes;
};

#define SBT_MOST_MESSAGE_BYTES                                                                     \
    (sizeof(struct sbt_message) + SBT_MOST_RESULT_BYTES + SBT_MOST_AUDIT_BYTES + SBT_TAG_BYTES +   \
     SBT_SIGNATURE_BYTES)

enum sbt_type { SBT_EVENTS, SBT_WIDE_EVENTS, SBT_PAIRS, SBT_TOTALS, SBT_MATCHES, SBT_TYPES };

// The words of an event. The time is unsigned milliseconds, and only wide events have a subkey.
enum sbt_field { SBT_TIME, SBT_KEY, SBT_VALUE, SBT_SUBKEY };

// A pair is one int64_t, which sorts by key and then by value.
static inline int64_t sbt_pair(int32_t key, int32_t value)
{
    return (int64_t)((uint64_t)(uint32_t)key << 32 | ((uint32_t)value ^ 0x80000000u));
}

static inline int32_t sbt_key_of(int64_t pair)
{
    return (int32_t)(pair >> 32);
}

static inline int32_t sbt_value_of(int64_t pair)
{
    return (int32_t)((uint32_t)pair ^ 0x80000000u);
}

struct sbt_total {
    int64_t key;
    int64_t count;
    int64_t sum;
};

struct sbt_match {
    int32_t key;
    int32_t left;
    int32_t right;
};
