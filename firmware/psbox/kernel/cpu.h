// SPDX-License-Identifier: GPL-2.0-only
/* Spatial balloons: one thread gives each box all the cores in turn, as the ledger allows. */
#ifndef PSBOX_CPU_H
#define PSBOX_CPU_H

#include "box.h"

int cpu_module_init(void);
void cpu_module_exit(void);

/* Both wait for the balloon that is under way. */
void cpu_add(struct psbox *box);
void cpu_remove(struct psbox *box);

/* A box may have work to do. Any context. */
void cpu_look_again(void);

#endif
