// SPDX-License-Identifier: Apache-2.0
// A request from start to end: choose, check, replay, and on a divergence reset and try again.
#include "template.h"

static struct run wanted, resetting;

static enum driverlet_status reset_device(struct template *reset, struct driverlet_report *report)
{
    enum driverlet_status status;

    run_finish(&resetting);
    resetting.template = reset;
    resetting.report = report;
    status = run_prepare(&resetting);
    return status == DRIVERLET_OK ? run_execute(&resetting) : status;
}

static enum driverlet_status keep_trying(struct template *reset, struct driverlet_report *report)
{
    enum driverlet_status status;
    bool has_begun;

    do {
        status = reset->is_ready ? DRIVERLET_OK : reset_device(reset, report);
        has_begun = status == DRIVERLET_OK;
        if (has_begun)
            status = run_execute(&wanted);
        reset->is_ready = status == DRIVERLET_OK;
    } while (status == DRIVERLET_DIVERGED && report->divergences < DRIVERLET_ATTEMPTS);
    // The device may still be at work on the request's memory, which is about to be freed.
    if (has_begun && status != DRIVERLET_OK)
        reset_device(reset, &(struct driverlet_report){0});
    return status;
}

static enum driverlet_status replay(const struct driverlet_request *request,
                                    struct driverlet_report *report)
{
    struct template *reset = catalog_choose(request->device, NULL, resetting.values);
    enum driverlet_status status;

    wanted.template = catalog_choose(request->device, request, wanted.values);
    if (!reset || !wanted.template)
        return DRIVERLET_NOT_COVERED;
    wanted.buffer = request->buffer;
    wanted.buffer_bytes = request->size;
    wanted.report = report;
    status = run_prepare(&wanted);
    return status == DRIVERLET_OK ? keep_trying(reset, report) : status;
}

enum driverlet_status driverlet_call(const struct driverlet_request *request,
                                     struct driverlet_report *report)
{
    *report = (struct driverlet_report){0};
    report->status = replay(request, report);
    // Only now, as a device that has diverged may use the memory until it is reset.
    run_finish(&resetting);
    run_finish(&wanted);
    return report->status;
}
