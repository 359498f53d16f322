// SPDX-License-Identifier: Apache-2.0
// Linux's interface to a secure world, without libteec, since a session has to outlast an exec.
#include <fcntl.h>
#include <linux/tee.h>
#include <shadow_protocol.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "proxy.h"

#define COMMUNICATION_ERROR 0xffff000e

static void write_uuid(uint8_t *to)
{
    static const struct {
        uint32_t low;
        uint16_t middle, high;
        uint8_t rest[8];
    } uuid = SHADOW_UUID;
    const uint32_t low = __builtin_bswap32(uuid.low);
    const uint16_t halves[] = {__builtin_bswap16(uuid.middle), __builtin_bswap16(uuid.high)};

    memcpy(mempcpy(mempcpy(to, &low, sizeof(low)), halves, sizeof(halves)), uuid.rest,
           sizeof(uuid.rest));
}

bool session_open(struct session *session)
{
    struct tee_ioctl_open_session_arg opening = {.clnt_login = TEE_IOCTL_LOGIN_PUBLIC};
    struct tee_ioctl_buf_data data = {(uintptr_t)&opening, sizeof(opening)};
    int low = open("/dev/tee0", O_RDWR | O_CLOEXEC);

    session->device = fcntl(low, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    close(low);
    write_uuid(opening.uuid);
    if (ioctl(session->device, TEE_IOC_OPEN_SESSION, &data) || opening.ret) {
        close(session->device);
        return false;
    }
    session->id = opening.session;
    return true;
}

void session_close(const struct session *session)
{
    ioctl(session->device, TEE_IOC_CLOSE_SESSION,
          &(struct tee_ioctl_close_session_arg){session->id});
    close(session->device);
}

void sessions_close_others(const struct session *kept)
{
    syscall(SYS_close_range, FIRST_OWN_DESCRIPTOR, kept->device - 1, 0);
    syscall(SYS_close_range, kept->device + 1, ~0u, 0);
}

bool buffer_allocate(const struct session *session, size_t size, struct buffer *buffer)
{
    struct tee_ioctl_shm_alloc_data wanted = {.size = size};
    int descriptor = ioctl(session->device, TEE_IOC_SHM_ALLOC, &wanted);

    if (descriptor < 0)
        return false;
    *buffer = (struct buffer){
        wanted.id, mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0), size};
    close(descriptor);
    // A child's copy would keep the session open.
    return buffer->bytes != MAP_FAILED && !madvise(buffer->bytes, size, MADV_DONTFORK);
}

void buffer_free(const struct buffer *buffer)
{
    munmap(buffer->bytes, buffer->size);
}

uint32_t session_invoke(const struct session *session, enum shadow_command command,
                        const struct buffer *buffer, uint64_t number)
{
    union {
        struct tee_ioctl_invoke_arg call;
        uint8_t room[sizeof(struct tee_ioctl_invoke_arg) + 2 * sizeof(struct tee_ioctl_param)];
    } message = {.call = {.func = command, .session = session->id, .num_params = 2}};
    struct tee_ioctl_buf_data data = {(uintptr_t)&message, sizeof(message)};

    message.call.params[0] = (struct tee_ioctl_param){
        TEE_IOCTL_PARAM_ATTR_TYPE_MEMREF_INOUT, 0, buffer ? buffer->size : 0,
        buffer ? (uint64_t)buffer->id : TEE_MEMREF_NULL};
    message.call.params[1] = (struct tee_ioctl_param){TEE_IOCTL_PARAM_ATTR_TYPE_VALUE_INPUT,
                                                      number >> 32, (uint32_t)number, 0};
    return ioctl(session->device, TEE_IOC_INVOKE, &data) ? COMMUNICATION_ERROR : message.call.ret;
}
