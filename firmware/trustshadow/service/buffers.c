// SPDX-License-Identifier: Apache-2.0
#include "buffers.h"

#include <errno.h>

#include "space.h"

int64_t buffers_move(enum movement how, uint64_t vector, uint64_t count, size_t skip, size_t offset,
                     size_t most)
{
    size_t done = 0;

    if (count > MAX_BUFFERS)
        return -EINVAL;
    for (; count && done < most; count--, vector += 2 * sizeof(uint64_t)) {
        uint64_t buffer[2], passed, size;

        if (!user_read(buffer, vector, sizeof(buffer)))
            return -EFAULT;
        passed = skip < buffer[1] ? skip : buffer[1];
        skip -= passed;
        size = buffer[1] - passed < most - done ? buffer[1] - passed : most - done;
        if ((how == GATHER && !user_to_data(offset + done, buffer[0] + passed, size)) ||
            (how == SCATTER && !data_to_user(buffer[0] + passed, offset + done, size)))
            return -EFAULT;
        done += size;
    }
    return done;
}

int64_t checked_count(int64_t result, size_t asked, const char *check)
{
    if (!is_error(result) && (uint64_t)result > asked)
        fail(check);
    return result;
}
