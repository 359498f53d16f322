// SPDX-License-Identifier: Apache-2.0
// Linux says what is ready. Which descriptor that is, and with what data, is the runtime's to say.
#include <asm/unistd.h>
#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>

#include "buffers.h"
#include "parameters.h"
#include "space.h"

// Past all that forward_as uses.
#define OWN_PART_AT (SHADOW_DATA_BYTES / 4 * 3)

int64_t call_pselect6(const uint64_t *x)
{
    const struct parameter set = {DESCRIPTOR_SET, 0, 0};
    size_t offset = OWN_PART_AT;
    uint64_t mask[2] = {0};

    if (x[5] && (!user_read(mask, x[5], sizeof(mask)) ||
                 (mask[0] && !user_to_data(offset + sizeof(mask), mask[0], SIGNAL_SET))))
        return -EFAULT;
    if (mask[0])
        mask[0] = data_address(offset + sizeof(mask));
    return forward_as(
        __NR_pselect6, PARAMETERS(V, set, set, set, IO(TIME), V),
        ARGUMENTS(x[0], x[1], x[2], x[3], x[4], data_put(offset, mask, sizeof(mask))));
}

int64_t call_ppoll(const uint64_t *x)
{
    uint32_t count = x[1];
    struct pollfd each;
    int64_t result;

    if (count > MAX_DESCRIPTORS)
        return -EINVAL;
    for (uint32_t i = 0; i < count; i++) {
        if (!user_read(&each, x[0] + i * sizeof(each), sizeof(each)))
            return -EFAULT;
        each.revents = 0;
        data_put(OWN_PART_AT + i * sizeof(each), &each, sizeof(each));
    }
    result = forward_as(__NR_ppoll, PARAMETERS(V, V, IO(TIME), I(SIGNAL_SET), V),
                        ARGUMENTS(data_address(OWN_PART_AT), count, x[2], x[3], x[4]));
    for (uint32_t i = 0; result >= 0 && i < count; i++) {
        size_t at = i * sizeof(each) + offsetof(struct pollfd, revents);

        if (!data_to_user(x[0] + at, OWN_PART_AT + at, sizeof(each.revents)))
            return -EFAULT;
    }
    return checked_count(result, count, "read-length");
}

void polling_forget(struct process *process, int descriptor)
{
    for (unsigned i = 0; i < process->watch_count; i++)
        if (process->watches[i].descriptor == descriptor ||
            process->watches[i].poller == descriptor)
            process->watches[i].is_used = false;
}

// The one that there is, or else a free one, or NULL.
static struct watch *watch_for(int poller, int descriptor)
{
    struct process *process = current->process;
    struct watch *free = NULL;

    for (struct watch *each = process->watches; each < process->watches + process->watch_count;
         each++) {
        if (each->is_used && each->poller == poller && each->descriptor == descriptor)
            return each;
        free = free ?: each->is_used ? NULL : each;
    }
    return free || process->watch_count == MAX_DESCRIPTORS
               ? free
               : &process->watches[process->watch_count++];
}

int64_t call_epoll_ctl(const uint64_t *x)
{
    struct watch *watch = watch_for(x[0], x[2]), before;
    struct epoll_event own = {0}, given[1] = {0};
    bool removes = (int)x[1] == EPOLL_CTL_DEL;
    int64_t result;

    if (!removes && !user_read(&own, x[3], sizeof(own)))
        return -EFAULT;
    if (!watch)
        return -ENOSPC;
    before = *watch;
    *watch = (struct watch){!removes, x[0], x[2], own.data.u64};
    given->events = own.events;
    given->data.u64 = watch - current->process->watches;
    result = PROGRAM_CALL(__NR_epoll_ctl, x[0], x[1], x[2], data_put(0, given, sizeof(given)));
    if (result && !removes)
        *watch = before;
    else if (result == SHADOW_RESTART)
        watch->is_used = before.is_used, watch->data = before.data;
    return result;
}

int64_t call_epoll_pwait(const uint64_t *x)
{
    const struct process *process = current->process;
    int most = (int)x[2] < MAX_DESCRIPTORS ? (int)x[2] : MAX_DESCRIPTORS, kept = 0;
    int64_t count = forward_as(__NR_epoll_pwait, PARAMETERS(V, V, V, V, I(SIGNAL_SET), V),
                               ARGUMENTS(x[0], data_address(OWN_PART_AT), most, x[3], x[4], x[5]));

    if (is_error(checked_count(count, most < 0 ? 0 : most, "read-length")))
        return count;
    for (int64_t i = 0; i < count; i++) {
        struct epoll_event event;
        const struct watch *watch;

        data_get(&event, OWN_PART_AT + i * sizeof(event), sizeof(event));
        watch = &process->watches[event.data.u64 % MAX_DESCRIPTORS];
        if (!watch->is_used || watch->poller != (int)x[0]) // Another thread may have closed it
            continue;
        event.data.u64 = watch->data;
        if (!user_write(x[1] + kept++ * sizeof(event), &event, sizeof(event)))
            return -EFAULT;
    }
    return kept;
}
