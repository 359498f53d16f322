// SPDX-License-Identifier: GPL-2.0
// A copy of each buffer object that a recorded job has named, to tell what changes, and when.
#include <drm/drm_gem.h>
#include <linux/iosys-map.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "recorder.h"

struct watched {
    struct list_head link;
    // We hold a reference, so no other object gets its address while the recording lasts.
    struct drm_gem_object *bo;
    u32 gpu_address;
    struct iosys_map live;
    u8 *copy;
    bool is_in_job;
};

// Only the submission whose turn it is comes here, so there is no lock.
static LIST_HEAD(all_watched);

static struct watched *watch(struct drm_gem_object *bo, u32 gpu_address)
{
    struct watched *watched;

    list_for_each_entry(watched, &all_watched, link)
        if (watched->bo == bo)
            return watched;

    watched = kzalloc(sizeof(*watched), GFP_KERNEL);
    if (!watched)
        return NULL;
    watched->copy = vzalloc(bo->size);
    if (!watched->copy || drm_gem_vmap_unlocked(bo, &watched->live)) {
        vfree(watched->copy);
        kfree(watched);
        return NULL;
    }
    drm_gem_object_get(bo);
    watched->bo = bo;
    watched->gpu_address = gpu_address;
    list_add(&watched->link, &all_watched);
    return watched;
}

static void log_changes(struct watched *watched, u16 kind)
{
    const u8 *live = watched->live.vaddr;

    for (size_t at = 0; at < watched->bo->size; at += SZ_4K) {
        if (memcmp(live + at, watched->copy + at, SZ_4K)) {
            memcpy(watched->copy + at, live + at, SZ_4K);
            log_page(kind, watched->gpu_address + at, watched->copy + at);
        }
    }
}

void memory_before_job(struct drm_gem_object *bo, u32 gpu_address)
{
    struct watched *watched = watch(bo, gpu_address);

    if (!watched) {
        log_spoil(-ENOMEM);
    } else if (watched->live.is_iomem) {
        log_spoil(-EOPNOTSUPP);
    } else if (!watched->is_in_job) {
        watched->is_in_job = true;
        log_changes(watched, LOG_CPU_PAGE);
    }
}

void memory_after_job(void)
{
    struct watched *watched;

    list_for_each_entry(watched, &all_watched, link) {
        if (watched->is_in_job)
            log_changes(watched, LOG_GPU_PAGE);
        watched->is_in_job = false;
    }
}

void memory_forget(void)
{
    struct watched *watched, *next;

    list_for_each_entry_safe(watched, next, &all_watched, link) {
        drm_gem_vunmap_unlocked(watched->bo, &watched->live);
        drm_gem_object_put(watched->bo);
        vfree(watched->copy);
        kfree(watched);
    }
    INIT_LIST_HEAD(&all_watched);
}
