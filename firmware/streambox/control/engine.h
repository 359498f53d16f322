// SPDX-License-Identifier: Apache-2.0
// The control plane: a pool of threads that takes frames in and carries out what the flow finds
// due.
#pragma once

#include <stdio.h>

#include "flow.h"
#include "ports.h"

#define ENGINE_MOST_THREADS 32 // the audit log keeps room for a record of each

struct engine_options {
    uint32_t threads;
    uint32_t pressure_bytes; // a batch that would exceed this waits until all that is due is done
    uint32_t patience_s;     // for the source
    struct flow_options flow;
    FILE *report; // takes a line of JSON for each result, and one for the whole stream
};

// Once in a process, until every stream has ended. Returns NULL, or why it stopped early.
const char *engine_run(const struct plan *plan, const struct ports *ports,
                       const struct engine_options *options);
