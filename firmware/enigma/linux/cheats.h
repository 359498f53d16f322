// SPDX-License-Identifier: Apache-2.0
// Makes the service misbehave once, to try the secure world's checks.
#pragma once

#include <enigma/protocol.h>

// It lets `spared` chances pass. When it strikes, it prints its name and what Linux was answered.
void cheats_plan(const char *name, unsigned long spared);

// As call_execute.
int cheats_execute(const struct enigma_call *call, uint8_t *bare_bytes);
