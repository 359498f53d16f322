// SPDX-License-Identifier: Apache-2.0
// The recorded templates in templates/, to load as they are or to spoil first.
#pragma once

#include "driverlet/replayer.h"
#include "recording.h"

struct specimen {
    uint8_t *bytes;
    size_t size;
    struct recording recording;
};

struct specimen specimen_read(const char *name);
// The nth event of this kind, from 0, to be changed in place.
struct recording_event *specimen_event(const struct specimen *specimen, enum recording_kind kind,
                                       unsigned nth);
// With the test's own key if `seed` is 0, and else with a stranger's.
void specimen_sign(struct specimen *specimen, uint8_t seed);
// Takes it over.
enum driverlet_status specimen_load(struct specimen specimen);

// Only as far as the host's own reset, since the slow card needs no starting.
void load_reset_template(void);
enum driverlet_status transfer(bool write, uint64_t sector, uint64_t blocks, void *data,
                               size_t size, struct driverlet_report *report);
