/* SPDX-License-Identifier: Apache-2.0 */
/* What the daemon may ask from outside the board. docs/internals/virtual-gpu.md lists it. */
#ifndef V3D_CONTROL_H
#define V3D_CONTROL_H

#include "core/v3d.h"

/* Obeys a line of text, and leaves a JSON object in `answer`. */
void control_obey(struct v3d *gpu, const char *order, char *answer, size_t size);

#endif
