// SPDX-License-Identifier: Apache-2.0
// Futexes are kept here, so Linux learns neither their addresses nor their values. It only puts a
// thread to sleep, and rings its doorbell.
#include <asm/unistd.h>
#include <errno.h>
#include <linux/futex.h>
#include <sys/mman.h>

#include "calls.h"
#include "space.h"

#define TIME_BYTES 16

// Shared memory has the same address in each process, and is told apart by its page.
static const void *owner_of(uint64_t address)
{
    const struct region *region = regions_find(&current->process->regions, address);

    if (region && region->backing == BACKING_SHARED)
        return space_populate(address);
    return current->process;
}

int64_t futex_wake(uint64_t address, uint32_t most, uint32_t bits)
{
    const void *owner = owner_of(address);
    uint64_t woken = 0;
    uint32_t count = 0;

    for (unsigned number = 0; number < SHADOW_MAX_THREADS && count < most; number++) {
        struct thread *thread = threads[number];

        if (thread && thread->futex_owner == owner && thread->futex_at == address &&
            thread->futex_bits & bits) {
            thread->futex_owner = NULL;
            woken |= 1ull << number;
            count++;
        }
    }
    if (woken)
        ASK(REQUEST_WAKE, woken);
    return count;
}

static int64_t wait_for(uint64_t address, int operation, uint32_t expected, uint64_t timeout,
                        uint32_t bits)
{
    uint32_t found;
    int64_t result;

    if ((timeout && !user_to_data(0, timeout, TIME_BYTES)) ||
        !user_read(&found, address, sizeof(found)))
        return -EFAULT;
    if (found != expected)
        return -EAGAIN;
    current->futex_owner = owner_of(address);
    current->futex_at = address;
    current->futex_bits = bits;
    result = ASK(REQUEST_WAIT, current->number, operation & ~FUTEX_PRIVATE_FLAG,
                 timeout ? data_address(0) : 0);
    if (!current->futex_owner)
        return 0;
    current->futex_owner = NULL;
    return is_error(result) ? result : 0; // A waiter must expect to be woken for nothing
}

int64_t call_futex(const uint64_t *x)
{
    uint32_t found;

    if (x[0] % sizeof(found))
        return -EINVAL;
    switch (x[1] & FUTEX_CMD_MASK & 0xff) {
    case FUTEX_WAIT:
        return wait_for(x[0], x[1], x[2], x[3], FUTEX_BITSET_MATCH_ANY);
    case FUTEX_WAIT_BITSET:
        return wait_for(x[0], x[1], x[2], x[3], x[5]);
    case FUTEX_WAKE:
        return futex_wake(x[0], x[2], FUTEX_BITSET_MATCH_ANY);
    case FUTEX_WAKE_BITSET:
        return futex_wake(x[0], x[2], x[5]);
    case FUTEX_CMP_REQUEUE:
        if (!user_read(&found, x[0], sizeof(found)) || found != (uint32_t)x[5])
            return -EAGAIN;
        __attribute__((fallthrough));
    case FUTEX_REQUEUE:
        return futex_wake(x[0], UINT32_MAX, FUTEX_BITSET_MATCH_ANY);
    default:
        return calls_not_covered(__NR_futex);
    }
}
