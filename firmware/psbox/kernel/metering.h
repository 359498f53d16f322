// SPDX-License-Identifier: GPL-2.0-only
/* A box's virtual power meter. Errors are negative errnos, and one of the meter's is for good. */
#ifndef PSBOX_METERING_H
#define PSBOX_METERING_H

#include "box.h"

int metering_start(struct psbox *box, s64 period_ns);
void metering_stop(struct psbox *box);

/* A balloon begins and ends. Not from a hard interrupt. */
void metering_open(struct psbox *box, enum hardware hardware);
void metering_close(struct psbox *box, enum hardware hardware);

/* Waits for the empty balloons that `calibrating` asks for. */
int metering_calibrate(struct psbox *box);
void metering_fail(struct psbox *box, int error);

/* Samples from before now will not be given out. */
void metering_skip_samples(struct psbox *box);

/* Waits until the meter has reached the moment of the call. */
int metering_read(struct psbox *box, struct psbox_reading *reading);

/* Returns how many it gave. */
long metering_sample(struct psbox *box, struct psbox_sample __user *samples, u32 count, bool wait);

#endif
