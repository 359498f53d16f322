// SPDX-License-Identifier: GPL-2.0-only
/* Temporal balloons on a GPU's job queues, for any driver that uses DRM's scheduler. */
#ifndef PSBOX_GPU_H
#define PSBOX_GPU_H

#include "box.h"

int gpu_module_init(void);
void gpu_module_exit(void);

void gpu_add(struct psbox *box);
/* The jobs that it had queued run with everyone else's. */
void gpu_remove(struct psbox *box);

/* Whether it has jobs to run, or a balloon to finish. */
bool gpu_is_unfinished(struct psbox *box);

#endif
