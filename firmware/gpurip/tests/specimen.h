// SPDX-License-Identifier: Apache-2.0
// A recording of three jobs for the fake GPU, to run as it is or to spoil first.
#pragma once

#include "fake_gpu.h"
#include "run.h"

#define SPECIMEN_JOBS 3
#define UNIFORMS_AT 0x10000
#define DATA_AT 0x20000
#define LATER_AT 0x30000
#define MAPPED_BYTES 0x4000

enum { HUB = 1, CORE, BRIDGE };

// The last words of an output are from GPU memory that nothing writes.
struct output {
    uint32_t results[JOB_WORDS], untouched[JOB_WORDS];
};

struct specimen {
    char strings[128];
    struct recording_property properties[2];
    struct recording_bank banks[3];
    struct recording_source sources[1];
    struct recording_buffer buffers[3];
    struct recording_event events[SPACE_MAPPINGS_MAX + 64];
    struct recording_dump dumps[1];
    uint8_t packed[128];
    uint32_t event_count, string_bytes;
};

extern struct specimen specimen;

// Makes it anew, and powers the GPU on.
void specimen_start(void);
struct recording_event *specimen_add(struct recording_event event);
// The nth event of this kind, from 0.
struct recording_event *specimen_event(enum recording_kind kind, unsigned nth);
// As a file, signed with the key of this seed. It lasts until the next call.
uint8_t *specimen_file(uint8_t seed, size_t *size);
void specimen_expect(const uint32_t input[JOB_WORDS], struct output *output);

// The key of seed 0.
const uint8_t *trusted_key(void);
