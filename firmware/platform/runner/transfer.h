// SPDX-License-Identifier: Apache-2.0
// Moving files. Each function answers its request in full, or breaks the link.
#pragma once

#include "link.h"

// The file appears under its name only once its size and checksum are right; else EBADMSG.
void transfer_put(struct link *link, const struct frame *request);

// Only regular files: a FIFO or a device might never end.
void transfer_get(struct link *link, const struct frame *request);
