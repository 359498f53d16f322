// SPDX-License-Identifier: Apache-2.0
/* Threads that share out short tasks. The caller is worker 0. */
#ifndef STI_POOL_H
#define STI_POOL_H

#include "../core/common.h"

struct pool;

typedef void pool_task(void *context, uint32_t item, uint32_t worker);

/* Stop it whether or not this succeeds. */
enum sti_status pool_start(uint32_t workers, struct pool **pool);
void pool_stop(struct pool *pool);

/* Returns once the task has run for each item. */
void pool_run(struct pool *pool, pool_task *task, void *context, uint32_t items);

#endif
