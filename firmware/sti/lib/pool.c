// SPDX-License-Identifier: Apache-2.0
#include "pool.h"

#include "clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A layer's steps follow each other more quickly than a thread wakes. */
#define SPIN_NS 200000

struct pool {
    pool_task *task;
    void *context;
    /* The caller waits for items, not threads, so a thread that gets no core holds up nobody. */
    atomic_int unclaimed, unfinished;
    uint32_t items;
    atomic_uint last_worker;
    bool stopping;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    uint32_t started;
    pthread_t threads[STI_MAX_THREADS];
};

static void take_items(struct pool *pool, uint32_t worker)
{
    for (int left; (left = atomic_load(&pool->unclaimed)) > 0;) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1))
            continue;
        pool->task(pool->context, pool->items - left, worker);
        atomic_fetch_sub(&pool->unfinished, 1);
    }
}

/* False when the pool stops. */
static bool await_items(struct pool *pool)
{
    for (int64_t until_ns = now_ns() + SPIN_NS; now_ns() < until_ns; sched_yield())
        if (atomic_load(&pool->unclaimed) > 0)
            return true;
    pthread_mutex_lock(&pool->lock);
    if (!pool->stopping && atomic_load(&pool->unclaimed) == 0)
        pthread_cond_wait(&pool->wake, &pool->lock);
    bool goes_on = !pool->stopping;
    pthread_mutex_unlock(&pool->lock);
    return goes_on;
}

static void *work(void *argument)
{
    struct pool *pool = argument;
    uint32_t worker = atomic_fetch_add(&pool->last_worker, 1) + 1;
    while (await_items(pool))
        take_items(pool, worker);
    return NULL;
}

enum sti_status pool_start(uint32_t workers, struct pool **started)
{
    struct pool *pool = *started = malloc(sizeof *pool);
    if (!pool)
        return fail_for_memory();
    *pool = (struct pool){.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
    for (; pool->started + 1 < workers; pool->started++) {
        int error = pthread_create(&pool->threads[pool->started], NULL, work, pool);
        if (error)
            return fail(STI_SYSTEM, "Cannot start a thread: %s. Ask for fewer.", strerror(error));
    }
    return STI_OK;
}

static void wake_all(struct pool *pool, bool stopping)
{
    pthread_mutex_lock(&pool->lock);
    pool->stopping = stopping;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
}

void pool_stop(struct pool *pool)
{
    if (!pool)
        return;
    wake_all(pool, true);
    for (uint32_t n = 0; n < pool->started; n++)
        pthread_join(pool->threads[n], NULL);
    free(pool);
}

void pool_run(struct pool *pool, pool_task *task, void *context, uint32_t items)
{
    pool->task = task;
    pool->context = context;
    pool->items = items;
    atomic_store(&pool->unfinished, items);
    atomic_store(&pool->unclaimed, items);
    if (pool->started)
        wake_all(pool, false);
    take_items(pool, 0);
    while (atomic_load(&pool->unfinished) > 0)
        sched_yield();
}
