// SPDX-License-Identifier: Apache-2.0
/*
 * Power sandboxes: inside one, a process sees its own power, whatever else runs. Link with -lpsbox.
 *
 *     struct psbox *box = psbox_create(PSBOX_HW_CPU);
 *     psbox_enter(box);
 *     psbox_sample(box, samples, 100);
 *     double joules = psbox_read(box);
 *     psbox_leave(box);
 *
 * A call that fails returns NULL or -1 and sets errno, which psbox_explain puts into words.
 */
#ifndef PSBOX_H
#define PSBOX_H

#include <stddef.h>
#include <sys/types.h>

#include "psbox_abi.h"

#define PSBOX_DEFAULT_PERIOD_US 1000u

struct psbox;

/* `hardware` is PSBOX_HW_ bits, or 0 for the CPU. It takes a moment, to meter the idle power. */
struct psbox *psbox_create(unsigned int hardware);
struct psbox *psbox_create_with_period(unsigned int hardware, unsigned int period_us);

/* Once no process has the box open, all that were in it run on as ordinary ones. */
void psbox_destroy(struct psbox *box);

/* All threads of the calling process. Children that it makes while inside are born inside. */
int psbox_enter(struct psbox *box);
int psbox_leave(struct psbox *box);

/*
 * The rest fail with EPERM outside the box.
 *
 * These give the next samples since the latest entry, and return how many. The first waits for all
 * of them, unless a signal comes. Of those not yet taken, the last PSBOX_KEPT_SAMPLES are kept.
 */
ssize_t psbox_sample(struct psbox *box, struct psbox_sample *samples, size_t count);
ssize_t psbox_sample_ready(struct psbox *box, struct psbox_sample *samples, size_t most);

/* Joules since the box was created. Both wait until the meter has reached the moment of the call.
 */
double psbox_read(struct psbox *box);
int psbox_read_all(struct psbox *box, struct psbox_reading *reading);

const char *psbox_explain(int error);

#endif
