// SPDX-License-Identifier: Apache-2.0
// Each array is allocated to the byte, so that the sanitizer sees a read beyond it.
#include <assert.h>
#include <stdlib.h>
#include <streambox/wire.h>

#include "core/columns.h"

static void check(size_t words, size_t count, size_t stray, uint32_t start_ms, uint32_t stray_ms)
{
    uint32_t *events = malloc(count * words * sizeof(*events) + !count);
    int64_t sum = 0;

    for (size_t n = 0; n < count; n++) {
        uint32_t *event = events + n * words;

        for (size_t field = 0; field < words; field++)
            event[field] = (uint32_t)rand() << 1;
        event[SBT_TIME] = n == stray ? stray_ms : start_ms + n % 10;
        sum += (int32_t)event[SBT_VALUE];
    }
    assert(sbt_first_outside(events, events + count * words, words, start_ms, 10) ==
           events + stray * words);
    assert(sbt_sum_values((int32_t *)events, count, words) == sum);
    free(events);
}

int main(void)
{
    for (size_t words = 3; words <= 4; words++) {
        for (size_t count = 0; count < 40; count++) {
            for (size_t stray = 0; stray <= count; stray++) {
                check(words, count, stray, 100, 99);
                check(words, count, stray, 100, 110);
                check(words, count, stray, 0, SBT_END_OF_TIME);
                check(words, count, stray, SBT_END_OF_TIME - 10, 0);
            }
        }
    }
}
