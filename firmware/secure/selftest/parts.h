// SPDX-License-Identifier: Apache-2.0
// What the self-test service's files know of each other.
#pragma once

#include <secure/service.h>

// A device of the board that interrupts between 0.2 and 2 seconds after it is started.
extern const unsigned alarm_line;
void alarm_start(void);
void alarm_stop(void);

secure_result copy_by_dma(struct secure_param params[SECURE_PARAMS]);

// Some page of normal RAM.
extern const uintptr_t normal_address;

uint32_t try_accesses(void);
void commit_fault(uint32_t fault);
