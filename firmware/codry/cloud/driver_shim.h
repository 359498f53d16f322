// SPDX-License-Identifier: Apache-2.0
// DriverShim: turns the driver's requests into commits.
#pragma once

#include <codry/driver.h>
#include <stdio.h>

// Each has what those before it have.
enum variant { VARIANT_NAIVE, VARIANT_METASTATE, VARIANT_DEFERRAL, VARIANT_SPECULATION };

// Since the stack last started.
extern struct driver_tally {
    uint64_t accesses; // an offloaded loop is one
    uint64_t jobs;
} driver_tally;

// Whenever the stack starts, with an empty log.
void driver_shim_start(enum variant variant, FILE *log);
// Returns the answer, if the request is one that has any.
uint32_t driver_shim_serve(const struct codry_request *request);
void driver_shim_end(void);
