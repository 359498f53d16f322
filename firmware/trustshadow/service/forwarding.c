// SPDX-License-Identifier: Apache-2.0
#include <errno.h>
#include <string.h>

#include "calls.h"
#include "space.h"

#define LONGEST_BY_LENGTH 4096

struct slot {
    size_t offset, size;
};

static int64_t size_of(const struct parameter *parameter, const uint64_t *x, unsigned i,
                       size_t room)
{
    uint64_t count = parameter->count ? (uint32_t)x[parameter->count - 1] : 1;
    uint32_t length;

    switch (parameter->passing) {
    case DESCRIPTOR_SET:
        return (uint32_t)x[0] > MAX_DESCRIPTORS ? -EINVAL : (int64_t)((uint32_t)x[0] + 63) / 64 * 8;
    case OUT_BY_LENGTH:
        if (!user_read(&length, x[i + 1], sizeof(length)))
            return -EFAULT;
        return length < LONGEST_BY_LENGTH ? length : LONGEST_BY_LENGTH;
    case LENGTH:
        return sizeof(length);
    case OUT_BY_RESULT: // The caller is told how many it got, so there may be fewer
        return (count < room / 2 / parameter->size ? count : room / 2 / parameter->size) *
               parameter->size;
    default:
        return count * parameter->size > room ? -EMSGSIZE : (int64_t)(count * parameter->size);
    }
}

static int64_t marshal(const struct parameter *parameter, const uint64_t *x, unsigned i,
                       struct slot *slots)
{
    struct slot *slot = &slots[i];
    char path[PATH_BYTES];
    int64_t size =
        parameter->passing == PATH
            ? user_read_text(path, x[i], sizeof(path))
            : size_of(parameter, x, i, SHADOW_DATA_BYTES - 4 * LONGEST_BY_LENGTH - slot->offset);

    if (size < 0)
        return size;
    slot->size = size + (parameter->passing == PATH);
    switch (parameter->passing) {
    case PATH:
        data_put(slot->offset, path, slot->size);
        return 0;
    case LENGTH:
        data_put(slot->offset, &(uint32_t){slots[i - 1].size}, slot->size);
        return 0;
    case IN:
    case IN_OUT:
    case DESCRIPTOR_SET:
        return user_to_data(slot->offset, x[i], slot->size) ? 0 : -EFAULT;
    default:
        return 0;
    }
}

static bool unmarshal_by_length(const uint64_t *x, unsigned i, const struct slot *slots)
{
    uint32_t length;

    data_get(&length, slots[i + 1].offset, sizeof(length));
    if (length >
        slots[i].size) // Linux would say how long it is in full, which the program might believe
        length = slots[i].size;
    return data_to_user(x[i], slots[i].offset, length) &&
           user_write(x[i + 1], &length, sizeof(length));
}

static bool unmarshal(const struct parameter *parameter, const uint64_t *x, unsigned i,
                      const struct slot *slots, int64_t result)
{
    const struct slot *slot = &slots[i];

    if (is_error(result) && (parameter->passing != OUT_IF_INTERRUPTED || result != -EINTR))
        return true;
    switch (parameter->passing) {
    case OUT_BY_RESULT:
        if ((uint64_t)result > slot->size / parameter->size)
            fail("read-length");
        return data_to_user(x[i], slot->offset, result * parameter->size);
    case OUT_BY_LENGTH:
        return unmarshal_by_length(x, i, slots);
    case OUT_IF_INTERRUPTED:
        return !is_error(result) || data_to_user(x[i], slot->offset, slot->size);
    case OUT_IF_ANY:
        return !result || data_to_user(x[i], slot->offset, slot->size);
    case OUT:
    case IN_OUT:
    case DESCRIPTOR_SET:
        return data_to_user(x[i], slot->offset, slot->size);
    default:
        return true;
    }
}

int64_t forward_as(uint32_t number, const struct parameter parameters[6], const uint64_t *x)
{
    struct slot slots[6] = {0};
    uint64_t given[6] = {0};
    size_t used = 0;
    int64_t result;

    for (unsigned i = 0; i < 6; i++) {
        if (parameters[i].passing == VALUE)
            given[i] = x[i];
        if (parameters[i].passing <= VALUE || !x[i])
            continue;
        slots[i].offset = used;
        if ((result = marshal(&parameters[i], x, i, slots)))
            return result;
        given[i] = data_address(used);
        used += (slots[i].size + 15) & ~15u;
    }
    for (unsigned i = 0; i < 6; i++)
        if (parameters[i].passing == OUT_BY_RESULT)
            given[parameters[i].count - 1] = slots[i].size / parameters[i].size;
    result = ask(REQUEST_PROGRAM_CALL, number, given);
    for (unsigned i = 0; i < 6; i++)
        if (parameters[i].passing > VALUE && x[i] &&
            !unmarshal(&parameters[i], x, i, slots, result))
            return -EFAULT;
    return result;
}

int64_t forward(uint32_t number, const uint64_t *x)
{
    const struct parameter *parameters = forwarded_parameters(number);

    return parameters ? forward_as(number, parameters, x) : calls_not_covered(number);
}
