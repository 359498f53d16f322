// SPDX-License-Identifier: Apache-2.0
// The parts of the command.
#pragma once

#include <stdio.h>

#include "run.h"

struct request {
    bool is_run, is_secure, is_built_in;
    const char *key, *recording, *inputs, *outputs;
    struct gpurip_options options;
};

// A place where the replayer runs. Each function reports what it does through port_put.
struct place {
    enum run_status (*load)(const struct request *request, uint64_t *input_bytes,
                            uint64_t *output_bytes);
    void (*list_registers)(void);
    enum run_status (*start)(uint64_t all_input_bytes);
    enum run_status (*infer)(const uint8_t *input, uint8_t *output);
    void (*end)(void);
};

extern const struct place in_process, in_secure_world;

// All these exit with RUN_BAD_INPUT and a message when they cannot do as they are asked.
struct request read_request(int count, char **arguments);
void read_key(const char *given, uint8_t key[RECORDING_KEY_BYTES]);
FILE *open_to_read(const char *path, uint64_t *size);
FILE *open_recording(const char *path, uint64_t *size);
void read_exactly(FILE *file, const char *path, void *bytes, size_t size);

// The file takes its name only at the end, so a run that fails leaves an older one as it was.
void outputs_open(const char *path);
void outputs_add(const void *bytes, size_t size);
void outputs_keep(void);

// A refusal or failure in the report is also told on stderr, as being about this file.
void blame(const char *path);

// Keeps the rest of Linux off the GPU, without touching it. NULL, or why it cannot.
const char *device_open(void);
void device_close(void);

// From here on, SIGUSR1 asks for the GPU.
void listen_for_preemptions(void);
