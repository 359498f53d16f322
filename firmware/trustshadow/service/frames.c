// SPDX-License-Identifier: Apache-2.0
// Secure RAM by the page. What the heap has once given for this stays here.
#include <string.h>

#include "pages.h"

#define CHUNK_BYTES (1u << 20)

// So that one program cannot leave the heap, and with it every other, without room.
static unsigned chunks_left[2] = {256, 32};
static void *free_lists[2];

void frames_give(void *frames, unsigned count)
{
    *(void **)frames = free_lists[count - 1];
    free_lists[count - 1] = frames;
}

void *frames_take(unsigned count)
{
    size_t bytes = count * SHADOW_PAGE;
    void *frames;

    if (!free_lists[count - 1]) {
        uintptr_t chunk;

        if (!chunks_left[count - 1])
            fail("out-of-memory");
        chunk = (uintptr_t)allocate(CHUNK_BYTES + bytes);
        chunks_left[count - 1]--;
        chunk += -chunk % bytes;
        for (size_t offset = 0; offset < CHUNK_BYTES; offset += bytes)
            frames_give((void *)(chunk + offset), count);
    }
    frames = free_lists[count - 1];
    free_lists[count - 1] = *(void **)frames;
    return memset(frames, 0, bytes);
}
