// SPDX-License-Identifier: GPL-2.0
#include <linux/kfifo.h>
#include <linux/mutex.h>
#include <linux/sched/mm.h>
#include <linux/tee_drv.h>
#include <linux/timekeeping.h>
#include <linux/vmalloc.h>

#include "module.h"

#define LOG_BYTES (8u << 20)
#define ACCESS_DENIED 0xffff0001

static const uuid_t service =
    UUID_INIT(0x8d3e61b7, 0x2a05, 0x4c9f, 0x9e, 0x73, 0x41, 0xd8, 0x0b, 0x6c, 0xa2, 0x15);

static DEFINE_MUTEX(lock);
static struct tee_context *context;
static u32 session;
static struct tee_shm *shared; // the request in its first block, and then metadata
static u8 sought[ENIGMA_SOUGHT_BYTES];
static struct kfifo log;
static void *log_bytes;
static bool log_has_overflowed;

static int is_optee(struct tee_ioctl_version_data *version, const void *unused)
{
    return version->impl_id == TEE_IMPL_ID_OPTEE;
}

int link_open(void)
{
    struct tee_ioctl_open_session_arg opening = {.clnt_login = TEE_IOCTL_LOGIN_PUBLIC};
    int error = -ENODEV;

    context = tee_client_open_context(NULL, is_optee, NULL, NULL);
    if (IS_ERR(context))
        return PTR_ERR(context);
    export_uuid(opening.uuid, &service);
    if (tee_client_open_session(context, &opening, NULL) || opening.ret)
        goto close_context;
    session = opening.session;
    error = -ENOMEM;
    shared = tee_shm_alloc_kernel_buf(context, ENIGMA_BLOCK_BYTES + ENIGMA_CALL_BYTES);
    if (IS_ERR(shared))
        goto close_session;
    log_bytes = vmalloc(LOG_BYTES);
    if (log_bytes) {
        log_has_overflowed = false;
        return kfifo_init(&log, log_bytes, LOG_BYTES);
    }
    tee_shm_free(shared);
close_session:
    tee_client_close_session(context, session);
close_context:
    tee_client_close_context(context);
    return error;
}

void link_close(void)
{
    vfree(log_bytes);
    tee_shm_free(shared);
    tee_client_close_session(context, session);
    tee_client_close_context(context);
}

void link_seek(const u8 *bytes)
{
    guard(mutex)(&lock);
    memcpy(sought, bytes, sizeof(sought));
}

ssize_t link_read_log(char __user *to, size_t size)
{
    unsigned int copied;

    guard(mutex)(&lock);
    if (log_has_overflowed)
        return -EOVERFLOW;
    return kfifo_to_user(&log, to, rounddown(size, sizeof(struct enigma_sighting)), &copied)
               ?: copied;
}

struct enigma_request *link_take(u8 **blocks)
{
    mutex_lock(&lock);
    *blocks = tee_shm_get_va(shared, ENIGMA_BLOCK_BYTES);
    return tee_shm_get_va(shared, 0);
}

void link_give_back(void)
{
    mutex_unlock(&lock);
}

int link_send(void)
{
    struct enigma_request *request = tee_shm_get_va(shared, 0);
    size_t size = request->kind <= ENIGMA_WRITE_METADATA ? request->count * ENIGMA_BLOCK_BYTES : 0;
    struct tee_ioctl_invoke_arg call = {
        .func = ENIGMA_REQUEST, .session = session, .num_params = 4};
    struct tee_param params[4] = {
        {TEE_IOCTL_PARAM_ATTR_TYPE_MEMREF_INOUT, .u.memref = {0, sizeof(*request), shared}},
        {TEE_IOCTL_PARAM_ATTR_TYPE_MEMREF_INOUT, .u.memref = {ENIGMA_BLOCK_BYTES, size, shared}},
    };
    struct enigma_sighting seen = {
        .disk = request->disk,
        .time_ns = ktime_get_ns(),
        .what = ENIGMA_SAW_REQUEST,
        .kind = request->kind,
        .start = request->start,
        .count = request->count,
    };
    unsigned int flags = memalloc_noio_save();

    seen.has_failed = tee_client_invoke_func(context, &call, params) || call.ret;
    seen.took_ns = ktime_get_ns() - seen.time_ns;
    memalloc_noio_restore(flags);
    seen.found = enigma_count_sought((u8 *)request, sizeof(*request), sought) +
                 enigma_count_sought((u8 *)request + ENIGMA_BLOCK_BYTES, size, sought);
    if (kfifo_avail(&log) < sizeof(seen))
        log_has_overflowed = true;
    else
        kfifo_in(&log, &seen, sizeof(seen));
    return !seen.has_failed ? 0 : call.ret == ACCESS_DENIED ? -EACCES : -EIO;
}
