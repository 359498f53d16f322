// SPDX-License-Identifier: Apache-2.0
// Whatever a signed recording says, it is refused with the GPU untouched, or else the replayer and
// the GPU stay in their own memory.
#include <assert.h>
#include <stdlib.h>

#include "fake_gpu.h"
#include "run.h"

#define MOST_CALLS 4
#define MOST_BUFFER_BYTES 4096

enum recording_signature __wrap_recording_check_signature(const struct recording *recording,
                                                          const uint8_t *keys, size_t key_count)
{
    (void)recording, (void)keys, (void)key_count;
    return RECORDING_TRUSTED;
}

static void infer(struct run *run)
{
    const struct verified *verified = &run->replayer.verified;
    void *input = calloc(1, verified->input_bytes), *output = malloc(verified->output_bytes);
    enum run_status status = run_start(run, 2 * verified->input_bytes);

    while (status == RUN_OK && run->finished < run->inferences) {
        run_begin(run, input, output);
        for (int call = 0; call < MOST_CALLS && (status = run_go_on(run)) == RUN_UNFINISHED; call++)
            continue;
    }
    free(input);
    free(output);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const struct gpurip_options options = {.cap_bytes = 1 << 18,
                                                  .checkpoint_jobs = 1,
                                                  .preemption_count = 1,
                                                  .preemptions = {{0, 1, 9}}};
    static struct run run;
    const struct verified *verified = &run.replayer.verified;

    fake_power_on();
    if (run_load(&run, bytes, size, NULL, &options, 0) != RUN_OK)
        assert(!fake.accesses && !fake.acquisitions);
    else if (verified->input_bytes + verified->output_bytes <= MOST_BUFFER_BYTES)
        infer(&run);
    run_end(&run);
    assert(!fake.is_held && !fake.allocations);
    return 0;
}
