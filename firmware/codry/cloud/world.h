// SPDX-License-Identifier: Apache-2.0
// What DriverShim needs of the program around it.
#pragma once

#include <codry/driver.h>

#include "../core/wire.h"

// These two do not return if the link fails.
void world_send(const struct message *message);
// False if it is not to wait, and none has come.
bool world_receive(struct message *message, bool waits);

// The buffer that the driver has just named, as the stack sees it.
uint32_t *world_map_buffer(size_t size);
void world_unmap_buffer(uint32_t *words, size_t size);

void world_interrupt(void);
_Noreturn void world_fail(const char *reason);

// Zeroed. It fails if there is no room.
void *world_allocate(size_t size);
