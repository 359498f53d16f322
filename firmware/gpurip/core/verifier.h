// SPDX-License-Identifier: Apache-2.0
// Decides from a recording alone, with no GPU, whether it may be replayed.
#pragma once

#include "recording.h"
#include "registers.h"
#include "space.h"

#define NO_EVENT UINT32_MAX
#define BUFFERS_MAX 64

// A recording, and what the verifier found of it.
struct verified {
    struct recording recording;
    uint32_t jobs, mappings;
    uint64_t mapped_bytes, input_bytes, output_bytes;
    uint32_t reads[LEGAL_REGISTERS], writes[LEGAL_REGISTERS];
    uint8_t banks[256];                   // Each ref's enum port_bank, or PORT_BANKS
    uint32_t buffer_offsets[BUFFERS_MAX]; // Among the inputs, or among the outputs
};

struct refusal {
    const char *reason; // One word
    const char *why;    // A format for `details`
    uint64_t details[2];
    uint32_t event;
};

// `bytes` must outlive `verified`, unchanged. `key` is the one that is trusted, or NULL for none.
// `space` is only worked in.
bool verifier_accepts(const void *bytes, size_t size, const uint8_t *key, uint64_t cap_bytes,
                      struct space *space, struct verified *verified, struct refusal *refusal);

static inline bool is_replayed(const struct recording_event *event)
{
    return !(event->flags & (RECORDING_NOT_REPLAYED | RECORDING_REPEAT));
}
