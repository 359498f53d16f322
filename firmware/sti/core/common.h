// SPDX-License-Identifier: Apache-2.0
#ifndef STI_COMMON_H
#define STI_COMMON_H

#include "../include/sti.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(value, step) (((value) + (step)-1) / (step) * (step))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        enum sti_status tried = (call);                                                            \
        if (tried != STI_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

#define MIB (1 << 20)
#define ERROR_BYTES 512

/* Sets what sti_error says, and returns `status`. */
__attribute__((format(printf, 2, 3))) enum sti_status fail(enum sti_status status,
                                                           const char *format, ...);
enum sti_status fail_as_damaged(const char *what);
enum sti_status fail_for_memory(void);

/* As zlib's. */
uint32_t checksum(const void *bytes, size_t size);

#endif
