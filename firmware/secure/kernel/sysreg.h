// SPDX-License-Identifier: Apache-2.0
// AArch64's system registers, by name.
#pragma once

#include <stdint.h>

#define READ_SYSREG(name)                                                                          \
    __extension__({                                                                                \
        uint64_t value_;                                                                           \
        __asm__ volatile("isb; mrs %0, " #name : "=r"(value_));                                    \
        value_;                                                                                    \
    })
#define WRITE_SYSREG(name, value)                                                                  \
    __asm__ volatile("msr " #name ", %0; isb" ::"r"((uint64_t)(value)) : "memory")
