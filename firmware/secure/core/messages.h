// SPDX-License-Identifier: Apache-2.0
// Carries out the messages of Linux's optee driver.
#pragma once

#include <secure/protocol.h>

#include "sessions.h"
#include "shared.h"

struct exchange {
    struct normal_ram ram;
    struct session_table sessions;
    struct shared_table shared;
};

// Each takes a message's physical address, answers in the message, and returns SMC_OK, or
// SMC_BAD_ADDRESS if that is not in normal RAM.
uint32_t message_handle(struct exchange *exchange, uint64_t address);
uint32_t message_refuse(const struct normal_ram *ram, uint64_t address, secure_result why);
