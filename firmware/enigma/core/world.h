// SPDX-License-Identifier: Apache-2.0
// What Enigma needs of the world around it, and the one way into it that is Linux's.
#pragma once

#include <enigma/protocol.h>
#include <stdbool.h>
#include <stddef.h>

// `count` is 1, 4 or 16 blocks, the sizes that the driverlet has templates for.
bool world_transfer(bool write, uint32_t place, uint32_t count, void *blocks);

// Hands the calls to Linux and takes their `error`s, and nothing else. Requests come in meanwhile.
void world_exchange(struct enigma_round *round);

uint64_t world_now_us(void);
void world_wait_until(uint64_t time_us);
void world_random(void *bytes, size_t size);
void *world_allocate(size_t size); // zeroed, or NULL
void world_free(void *memory);

// False if it is refused. `blocks` is secure memory, of ENIGMA_CALL_BYTES.
bool enigma_serve(const struct enigma_request *request, uint8_t *blocks);
// Whether it would read file data. That is told apart even after a fault, or F2FS would try for
// ever.
bool enigma_reads_data(const struct enigma_request *request);

static inline uint32_t random_below(uint32_t limit)
{
    uint64_t drawn;

    world_random(&drawn, sizeof(drawn));
    return drawn % limit;
}
