// SPDX-License-Identifier: Apache-2.0
// The replayer in this process.
#include <err.h>
#include <stdlib.h>

#include "report.h"
#include "tool.h"

static struct run run;
static uint8_t *recording;

static enum run_status load(const struct request *request, uint64_t *input_bytes,
                            uint64_t *output_bytes)
{
    uint64_t started_us = port_now_us(), size;
    FILE *file = open_recording(request->recording, &size);
    uint8_t key[RECORDING_KEY_BYTES];
    enum run_status status;

    read_key(request->key, key);
    // A copy, since a file that was mapped could change once it had been verified.
    if (!(recording = malloc(size + 1)))
        err(RUN_FAILED, "%s", request->recording);
    read_exactly(file, request->recording, recording, size);
    fclose(file);
    status = run_load(&run, recording, size, key, &request->options, started_us);
    *input_bytes = run.replayer.verified.input_bytes;
    *output_bytes = run.replayer.verified.output_bytes;
    return status;
}

static void list_registers(void)
{
    report_registers(&run.replayer.verified);
}

static enum run_status start(uint64_t all_input_bytes)
{
    return run_start(&run, all_input_bytes);
}

static enum run_status infer(const uint8_t *input, uint8_t *output)
{
    enum run_status status;

    run_begin(&run, input, output);
    do
        status = run_go_on(&run);
    while (status == RUN_UNFINISHED);
    return status;
}

static void end(void)
{
    run_end(&run);
    free(recording);
}

const struct place in_process = {load, list_registers, start, infer, end};
