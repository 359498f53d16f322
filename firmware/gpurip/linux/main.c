// SPDX-License-Identifier: Apache-2.0
#include <err.h>
#include <stdlib.h>

#include "tool.h"

static enum run_status run_all(const struct request *request, const struct place *place,
                               uint64_t input_bytes, uint64_t output_bytes)
{
    uint8_t *input = malloc(input_bytes), *output = malloc(output_bytes);
    uint64_t left_bytes;
    FILE *inputs = open_to_read(request->inputs, &left_bytes);
    enum run_status status;

    if (!input || !output)
        err(RUN_FAILED, "no room for an input and an output");
    outputs_open(request->outputs);
    blame(!left_bytes || left_bytes % input_bytes ? request->inputs : request->recording);
    for (status = place->start(left_bytes); status == RUN_OK && left_bytes;
         left_bytes -= input_bytes) {
        read_exactly(inputs, request->inputs, input, input_bytes);
        status = place->infer(input, output);
        outputs_add(output, output_bytes);
    }
    if (status == RUN_OK)
        outputs_keep();
    fclose(inputs);
    free(input);
    free(output);
    return status;
}

int main(int count, char **arguments)
{
    struct request request = read_request(count, arguments);
    const struct place *place = request.is_secure ? &in_secure_world : &in_process;
    uint64_t input_bytes, output_bytes;
    enum run_status status;

    listen_for_preemptions();
    blame(request.recording);
    status = place->load(&request, &input_bytes, &output_bytes);
    if (status == RUN_OK && request.is_run)
        status = run_all(&request, place, input_bytes, output_bytes);
    else if (status == RUN_OK)
        place->list_registers();
    place->end();
    return status;
}
