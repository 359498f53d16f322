// SPDX-License-Identifier: Apache-2.0
// Makes the control plane misbehave once, to try the verifier. It stands between the engine and its
// ports, and has no power that any other code in Linux lacks. Use it with one thread.
#pragma once

#include "ports.h"

struct sabotage {
    uint32_t kind;   // an index into the names
    uint32_t spared; // how many chances it lets pass
    uint32_t delay_ms;
    uint32_t streams;
};

// The first is "none", and a NULL ends them.
extern const char *const sabotage_names[];

// When it strikes, it prints a line of JSON.
void sabotage(struct ports *ports, const struct sabotage *what);
