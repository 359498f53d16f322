// SPDX-License-Identifier: Apache-2.0
// Sends commits and edits to the client, speculates, validates, and after a misprediction serves
// the restarted stack from what has been.
#pragma once

#include <stdbool.h>

#include "../core/wire.h"

enum outcome { OUTCOME_WAITED, OUTCOME_SPECULATED, OUTCOME_MISPREDICTED };

#define MOST_INJECTIONS 64

struct commit_options {
    bool speculates;
    bool returns_memory;
    // Which speculated commits get a wrong value, counted from 0 and through rollbacks.
    uint32_t injections[MOST_INJECTIONS];
    uint32_t injection_count;
};

// Of all that has crossed the link, whether it was rolled back or not.
extern struct commit_tally {
    uint64_t round_trips; // that the driver had to wait for
    uint64_t commits;
    uint64_t speculated;
    uint64_t sync_bytes;
    uint64_t injected;
    uint64_t mispredictions;
    uint64_t replayed; // messages that a restarted stack made again
} commit_tally;

void commits_start(const struct commit_options *options);

// `place` tells like commits apart. The results are not to be used if it has gone astray.
enum outcome commits_make(const struct op *ops, size_t count, uint64_t place,
                          uint32_t results[MOST_OPS]);
void commits_send_edits(const uint8_t *edits, size_t size, bool compresses);
// Validates the answers that have come.
void commits_poll(void);
// Unless it turns out to have gone astray, the client has then handed its GPU back.
void commits_end(void);

// After a misprediction nothing is sent, until the stack has been stopped and this has rewound.
bool commits_are_astray(void);
void commits_rewind(void);
