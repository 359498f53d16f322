// SPDX-License-Identifier: Apache-2.0
#include <asm/unistd.h>
#include <errno.h>
#include <sys/socket.h>

#include "buffers.h"
#include "files.h"
#include "parameters.h"
#include "space.h"

#define MESSAGE_PART_BYTES 4096
#define MOST_SENT_AT_ONCE (SHADOW_DATA_BYTES / 8 * 7)

// Where the parts of a message lie in the marshalling buffer.
enum {
    HEADER_AT = 0,
    VECTOR_AT = 64,
    NAME_AT = MESSAGE_PART_BYTES,
    CONTROL_AT = 2 * MESSAGE_PART_BYTES,
    BODY_AT = 3 * MESSAGE_PART_BYTES,
};

static size_t at_most(size_t size, size_t most)
{
    return size < most ? size : most;
}

static struct msghdr lay_out(const struct msghdr *own, size_t body_bytes)
{
    struct iovec body = {(void *)data_address(BODY_AT), body_bytes};
    struct msghdr theirs = {
        .msg_name = own->msg_name ? (void *)data_address(NAME_AT) : NULL,
        .msg_namelen = own->msg_name ? at_most(own->msg_namelen, MESSAGE_PART_BYTES) : 0,
        .msg_iov = (void *)data_put(VECTOR_AT, &body, sizeof(body)),
        .msg_iovlen = 1,
        .msg_control = own->msg_control ? (void *)data_address(CONTROL_AT) : NULL,
        .msg_controllen = own->msg_control ? at_most(own->msg_controllen, MESSAGE_PART_BYTES) : 0,
    };

    data_put(HEADER_AT, &theirs, sizeof(theirs));
    return theirs;
}

// Returns false if the messages are malformed, or at the first descriptor that `take` refuses.
static bool for_descriptors(const uint8_t *control, size_t size, bool (*take)(uint32_t))
{
    const struct cmsghdr *each;

    for (size_t at = 0; at + sizeof(*each) <= size; at += CMSG_ALIGN(each->cmsg_len)) {
        each = (const struct cmsghdr *)(control + at);
        if (each->cmsg_len < sizeof(*each) || each->cmsg_len > size - at)
            return false;
        if (each->cmsg_level == SOL_SOCKET && each->cmsg_type == SCM_RIGHTS)
            for (size_t i = 0; i < (each->cmsg_len - sizeof(*each)) / sizeof(int); i++)
                if (!take(((const uint32_t *)CMSG_DATA(each))[i]))
                    return false;
    }
    return true;
}

// Its receiver would have a plain file: it would write a protected one in the clear, and take
// Linux's word for a measured or a random one.
static bool can_be_sent(uint32_t descriptor)
{
    return !files_find(descriptor) || files_find(descriptor)->kind == FILE_PLAIN;
}

static int64_t give_control(uint64_t from, size_t size)
{
    _Alignas(struct cmsghdr) uint8_t control[MESSAGE_PART_BYTES];

    if (!user_read(control, from, size))
        return -EFAULT;
    data_put(CONTROL_AT, control, size);
    return for_descriptors(control, size, can_be_sent) ? 0 : -EINVAL;
}

int64_t call_sendmsg(const uint64_t *x)
{
    struct msghdr own, theirs;
    int64_t size, result;

    if (!user_read(&own, x[1], sizeof(own)))
        return -EFAULT;
    size = buffers_move(GATHER, (uintptr_t)own.msg_iov, own.msg_iovlen, 0, BODY_AT,
                        SHADOW_DATA_BYTES - BODY_AT);
    if (size < 0)
        return size;
    theirs = lay_out(&own, size);
    if (!user_to_data(NAME_AT, (uintptr_t)own.msg_name, theirs.msg_namelen))
        return -EFAULT;
    result = give_control((uintptr_t)own.msg_control, theirs.msg_controllen)
                 ?: PROGRAM_CALL(__NR_sendmsg, x[0], data_address(HEADER_AT), x[2]);
    return checked_count(result, size, "write-length");
}

static bool adopt(uint32_t descriptor)
{
    files_adopt(descriptor, NULL, true);
    return true;
}

// Passes on a copy that has been checked, in which each descriptor is a new one.
static bool take_control(uint64_t to, size_t size)
{
    _Alignas(struct cmsghdr) uint8_t control[MESSAGE_PART_BYTES];

    data_get(control, CONTROL_AT, size);
    if (!for_descriptors(control, size, adopt))
        fail("read-length");
    return user_write(to, control, size);
}

int64_t call_recvmsg(const uint64_t *x)
{
    struct msghdr own, asked, told;
    int64_t size, result;

    if (x[2] & MSG_TRUNC)
        return calls_not_covered(__NR_recvmsg);
    if (!user_read(&own, x[1], sizeof(own)))
        return -EFAULT;
    size = buffers_move(MEASURE, (uintptr_t)own.msg_iov, own.msg_iovlen, 0, BODY_AT,
                        SHADOW_DATA_BYTES - BODY_AT);
    if (size < 0)
        return size;
    asked = lay_out(&own, size);
    result = PROGRAM_CALL(__NR_recvmsg, x[0], data_address(HEADER_AT), x[2]);
    if (is_error(checked_count(result, size, "read-length")))
        return result;
    data_get(&told, HEADER_AT, sizeof(told));
    own.msg_namelen = at_most(told.msg_namelen, asked.msg_namelen);
    own.msg_controllen = at_most(told.msg_controllen, asked.msg_controllen);
    own.msg_flags = told.msg_flags;
    if (!data_to_user((uintptr_t)own.msg_name, NAME_AT, own.msg_namelen) ||
        !take_control((uintptr_t)own.msg_control, own.msg_controllen) ||
        !user_write(x[1], &own, sizeof(own)))
        return -EFAULT;
    return buffers_move(SCATTER, (uintptr_t)own.msg_iov, own.msg_iovlen, 0, BODY_AT, result);
}

// With MSG_TRUNC, a true answer could not be told from one that overruns the buffer.
int64_t call_recvfrom(const uint64_t *x)
{
    return x[3] & MSG_TRUNC ? calls_not_covered(__NR_recvfrom) : forward(__NR_recvfrom, x);
}

int64_t call_sendto(const uint64_t *x)
{
    for (uint64_t done = 0;;) {
        size_t size = at_most(x[2] - done, MOST_SENT_AT_ONCE);
        int64_t sent = forward(__NR_sendto, ARGUMENTS(x[0], x[1] + done, size, x[3], x[4], x[5]));

        if (is_error(checked_count(sent, size, "write-length")))
            return done ? (int64_t)done : sent;
        done += sent;
        if ((size_t)sent < size || done == x[2])
            return done;
    }
}
