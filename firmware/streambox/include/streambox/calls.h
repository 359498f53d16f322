// SPDX-License-Identifier: Apache-2.0
// All that the control plane can ask of the data plane: one request, and its reply.
#pragma once

#include <streambox/wire.h>

#define SBT_TA_UUID                                                                                \
    {                                                                                              \
        0x5b7c1e0a, 0x93d4, 0x4f62,                                                                \
        {                                                                                          \
            0xa8, 0x1b, 0x6e, 0x27, 0xc5, 0x90, 0xd3, 0x4f                                         \
        }                                                                                          \
    }

enum sbt_ta_command { SBT_TA_START, SBT_TA_INVOKE };

#define SBT_MOST_INPUTS 16
#define SBT_MOST_OUTPUTS 16
#define SBT_MOST_ARGUMENTS 3
#define SBT_MOST_FOLLOWERS 15
#define SBT_UNSEGMENTED UINT32_MAX // in place of a window's number

// The numbers are those of the audit log. A primitive consumes its inputs.
enum sbt_op {
    SBT_INGEST,      // a frame -> events
    SBT_WATERMARK,   // only in the log: the frame was a watermark
    SBT_EGRESS,      // anything -> a message
    SBT_FLUSH,       // -> a message with the log so far
    SBT_FINISH,      // -> the last message
    SBT_REFUSED,     // only in the log
    SBT_SEGMENT,     // (window_ms) events -> events for each window, and perhaps a rest
    SBT_FILTER_BAND, // (field, low, high) events or pairs -> the same
    SBT_KEY_BY,      // (with_subkey) events -> pairs
    SBT_SORT,        // pairs -> sorted pairs
    SBT_MERGE,       // two of sorted pairs, or of totals -> one
    SBT_CONCAT,      // several of one type -> one
    SBT_COUNT,       // anything -> one total, whose sum is 0
    SBT_SUM,         // events, pairs or totals -> one total
    SBT_SUM_COUNT,   // sorted pairs -> a total for each key
    SBT_TOP_K,       // (k) sorted pairs -> each key's k largest, or for k < 0 its smallest
    SBT_UNIQUE,      // sorted pairs -> each key once, with the value 0
    SBT_MEDIAN,      // sorted pairs -> each key's lower median
    SBT_JOIN,        // two of sorted pairs -> matches. One alone matches nothing
    SBT_AVERAGE,     // totals -> pairs of each key's mean, rounded down
    SBT_COUNTS,      // totals -> pairs of each key's count
    SBT_ABOVE_MEAN,  // totals -> those whose mean exceeds that of all values
    SBT_DROP_SUBKEY, // pairs -> pairs
    SBT_LARGEST,     // pairs -> those with the largest value
    SBT_OPS,
};

enum sbt_status {
    SBT_OK,
    // These two change nothing, and the call may be made again.
    SBT_NO_MEMORY,
    SBT_LOG_FULL,
    // These are refusals, and enter the log.
    SBT_BAD_REFERENCE,
    SBT_BAD_REQUEST,
    SBT_MALFORMED_FRAME,
    SBT_ALTERED_FRAME,
    SBT_REPEATED_FRAME,
    SBT_OVERFLOW,
    // The stream has not started, or has finished.
    SBT_CLOSED,
};

enum sbt_hint {
    SBT_IN_PARALLEL, // the outputs are consumed apart from all others
    SBT_AFTER,       // the output is consumed after `after`, or starts such a chain
};

struct sbt_settings {
    uint32_t protection;
    uint32_t memory_bytes;
    uint32_t sign_every_ms; // a signature covers all messages so far
    uint8_t owner[SBT_KEY_BYTES];
};

struct sbt_step {
    uint32_t op;
    int32_t arguments[SBT_MOST_ARGUMENTS];
};

// Entering the TEE is dear, so more steps may follow the first in one call: each output goes
// through them until one fails. SBT_SEGMENT may be the first of them, and SBT_EGRESS the last. The
// hint is for the end of the first output's way.
struct sbt_request {
    uint32_t op;
    uint32_t input_count;
    uint64_t inputs[SBT_MOST_INPUTS];
    int32_t arguments[SBT_MOST_ARGUMENTS];
    uint32_t hint;
    uint64_t after;
    struct sbt_frame frame;
    uint32_t follower_count;
    struct sbt_step followers[SBT_MOST_FOLLOWERS];
};

struct sbt_output {
    uint64_t reference;
    uint32_t window;
    uint32_t followers_done; // SBT_EGRESS counts once the last row has left
};

struct sbt_reply {
    uint32_t status;
    uint32_t used_bytes; // of the data plane's memory, after the call
    uint32_t peak_bytes;
    uint32_t message_bytes;
    uint32_t more_rows; // after SBT_EGRESS: the input is still there, with the rest
    uint32_t output_count;
    struct sbt_output outputs[SBT_MOST_OUTPUTS];
};

// A call's first parameter in OP-TEE.
union sbt_talk {
    struct sbt_settings settings;
    struct sbt_hello hello;
    struct sbt_request request;
    struct sbt_reply reply;
};
