// SPDX-License-Identifier: GPL-2.0
// The parts of the GPU recorder. docs/systems/gpurip-recording.md describes its log.
#pragma once

#include <drm/v3d_recorder.h>
#include <linux/types.h>

// Kinds of entry, beside those of enum v3d_note.
enum {
    LOG_USES = 16, // GPU address, bytes: a buffer object of the next submission
    LOG_CPU_PAGE,  // GPU address: a page that changed before the submission
    LOG_GPU_PAGE,  // GPU address: a page that changed during it
    LOG_DONE,      // 0, errno: the submission has ended
};

// `size` bytes follow: a page, or else the site's file and function with a NUL between them.
struct log_header {
    u64 time_ns;
    u32 first, second;
    u32 task; // 0 in an interrupt handler
    u32 line;
    u32 size;
    u16 kind, block;
};

// In any context. `site` may be NULL.
void log_note(const struct v3d_site *site, u16 kind, u16 block, u32 first, u32 second);
// May sleep.
void log_page(u16 kind, u32 gpu_address, const void *page);
// Makes every later read fail, since a log with a hole is of no use.
void log_spoil(int error);
// Takes whole entries off the log. Returns 0 if there are none.
ssize_t log_read(char __user *buffer, size_t room);
void log_clear(void);

// Logs the pages of a buffer object that differ from when it was last seen, or from zeros.
void memory_before_job(struct drm_gem_object *bo, u32 gpu_address);
// The same, for all that were named since the last call.
void memory_after_job(void);
void memory_forget(void);
