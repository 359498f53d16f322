// SPDX-License-Identifier: Apache-2.0
// Whatever a signed template says, the replayer stays in its own memory and leaks none.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "slow_board.h"
#include "specimens.h"

enum recording_signature __wrap_recording_check_signature(const struct recording *recording,
                                                          const uint8_t *keys, size_t key_count)
{
    (void)recording, (void)keys, (void)key_count;
    return RECORDING_TRUSTED;
}

static bool is_named_as_a_seed(const uint8_t *bytes, size_t size)
{
    struct recording recording;
    const char *name;
    size_t offset;

    if (recording_open(&recording, bytes, size, &offset) != RECORDING_OK)
        return false;
    name = recording_find_property(&recording, "name");
    return name && (!strcmp(name, "sd-read-1") || !strcmp(name, "sd-read-8") ||
                    !strcmp(name, "sd-write-8"));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static bool has_reset;
    struct driverlet_report report;

    if (!has_reset)
        load_reset_template();
    has_reset = true;
    // Each replaces the last of its name, or else the catalogue would soon be full.
    if (!is_named_as_a_seed(bytes, size) ||
        specimen_load((struct specimen){.bytes = memcpy(malloc(size), bytes, size),
                                        .size = size}) != DRIVERLET_OK)
        return 0;
    for (int each = 0; each < 3; each++) {
        size_t blocks = each == 2 ? 1 : 8;
        void *data = calloc(blocks, 512);

        slow_board_power_on(1, 1);
        transfer(each == 0, 40, blocks, data, blocks * 512, &report);
        assert(board.allocations == 0);
        assert(report.divergences <= DRIVERLET_ATTEMPTS);
        free(data);
    }
    return 0;
}
