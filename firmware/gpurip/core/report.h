// SPDX-License-Identifier: Apache-2.0
// The lines that all three places print. docs/systems/gpurip-replayer.md describes them.
#pragma once

#include "verifier.h"

// Knows the conversions that the secure world's log does.
__attribute__((format(printf, 1, 2))) void report(const char *format, ...);

// Adds the fields `event` and `source` to a line.
void report_event(const struct recording *recording, uint32_t index);
// `recording` may be NULL if the refusal names no event.
void report_refusal(const struct recording *recording, const struct refusal *refusal);
void report_findings(const struct verified *verified);
void report_registers(const struct verified *verified);
