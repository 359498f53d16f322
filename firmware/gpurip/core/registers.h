// SPDX-License-Identifier: Apache-2.0
// The registers that a recording may name. Every address in them is one that the MMU translates.
#pragma once

#include "port.h"

#define LEGAL_REGISTERS 48

enum register_use {
    MAY_READ = 1,
    MAY_WRITE = 2,
    IS_SETTING = 4, // Writing it only stores a value, so a checkpoint can write it again
};

struct legal_register {
    char name[17];
    uint8_t bank, use;
    uint8_t done_bit; // If writing it starts a job: the bank's interrupt that ends the job
    uint16_t offset;
};

extern const struct legal_register legal_registers[];

// NULL if it is not among them.
const struct legal_register *registers_find(unsigned bank, uint64_t offset);
