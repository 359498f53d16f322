/* SPDX-License-Identifier: Apache-2.0 */
/* The texture and memory unit, as far as it loads, stores and changes words atomically. */
#ifndef V3D_TMU_H
#define V3D_TMU_H

#include "lanes.h"

#define TMU_MOST_WORDS 4
#define TMU_RESULTS 16

struct v3d;

/* One thread's queues. */
struct tmu {
    lanes data[TMU_MOST_WORDS];
    lanes results[TMU_RESULTS];
    uint32_t data_count;
    uint32_t results_put, results_taken;
    uint32_t configs; /* a byte for each lookup to come, from the lowest */
};

void tmu_start(struct tmu *tmu);

/* These three hang the compute queue if they are misused. */
void tmu_put_data(struct v3d *gpu, struct tmu *tmu, const lanes *data);
void tmu_look_up(struct v3d *gpu, struct tmu *tmu, const lanes *addresses, const lanes *enabled);
const lanes *tmu_take_result(struct v3d *gpu, struct tmu *tmu);

#endif
