// SPDX-License-Identifier: Apache-2.0
#include <sys/mman.h>

#include "../core/plane.h"
#include "failure.h"
#include "planes.h"

static struct sbt_plane plane;

static void invoke(const struct sbt_request *request, struct sbt_reply *reply, void *buffer,
                   size_t size)
{
    sbt_invoke(&plane, request, reply, buffer, size);
}

void native_start(struct ports *ports, const struct sbt_settings *settings, struct sbt_hello *hello)
{
    // Populated, as a trusted application's memory is.
    void *memory = mmap(NULL, settings->memory_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

    if (memory == MAP_FAILED)
        refuse("Linux has no %u KiB for the data plane.", settings->memory_bytes >> 10);
    if (sbt_start(&plane, settings, memory, hello) != SBT_OK)
        refuse("The owner's key is no X25519 public key.");
    ports->invoke = invoke;
}
