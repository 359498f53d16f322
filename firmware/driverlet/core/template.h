// SPDX-License-Identifier: Apache-2.0
// A template that has been checked, and one run of it.
#pragma once

#include "driverlet/replayer.h"
#include "port.h"
#include "recording.h"

#define TEMPLATE_BANKS_MAX 4
#define TEMPLATE_VARIABLES_MAX 256
#define TEMPLATE_ALLOCATIONS_MAX 160
#define TEMPLATE_WAIT_MAX_US 10000000

struct template
{
    struct recording recording;
    const char *name, *device;
    volatile void *registers[TEMPLATE_BANKS_MAX];
    uint64_t bank_bytes[TEMPLATE_BANKS_MAX];
    bool has_fixed_bounds; // No address or size depends on a parameter, so accesses were checked
                           // for good
    bool resets;           // It brings its device up
    bool is_ready; // Of one that resets: the device is as it left it, or as a whole request did
};

struct run {
    const struct template *template;
    uint8_t *buffer;
    size_t buffer_bytes;
    struct driverlet_report *report;
    uint64_t values[TEMPLATE_VARIABLES_MAX];
    struct port_dma allocations[TEMPLATE_ALLOCATIONS_MAX];
    size_t allocation_count;
};

// The template of this device that resets it, if `request` is NULL, or else that covers the
// request. Its variables are left in `values`.
struct template *catalog_choose(const char *device, const struct driverlet_request *request,
                                uint64_t *values);

// Allocates the run's DMA memory, and checks the bounds of every event without running it.
// Whatever it returns, run_finish() must follow.
enum driverlet_status run_prepare(struct run *run);
enum driverlet_status run_execute(struct run *run);
void run_finish(struct run *run);
