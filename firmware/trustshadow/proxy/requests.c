// SPDX-License-Identifier: Apache-2.0
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "proxy.h"

#define DOORBELLS "/dev/shm/trustshadow-doorbells"
#define HEAPS_START (3ull << 36)
#define PAGE_UP(address) (((address) + SHADOW_PAGE - 1) & -(uint64_t)SHADOW_PAGE)

static bool add_string(struct shadow_exchange *exchange, size_t *used, const char *text)
{
    size_t size = strlen(text) + 1, at = sizeof(struct shadow_arguments) + *used;

    if (size > sizeof(exchange->data) - at)
        return false;
    memcpy(exchange->data + at, text, size);
    *used += size;
    return true;
}

static int64_t give_arguments(const struct zombie *zombie)
{
    struct shadow_arguments counts = {0};
    char folder[SHADOW_PAGE];
    size_t used = 0;
    bool fits = getcwd(folder, sizeof(folder)) && add_string(zombie->exchange, &used, folder) &&
                add_string(zombie->exchange, &used, zombie->command[0]);

    for (char **each = zombie->command + 1; *each; each++, counts.argument_count++)
        fits = fits && add_string(zombie->exchange, &used, *each);
    for (char **each = environ; *each; each++, counts.variable_count++)
        fits = fits && add_string(zombie->exchange, &used, *each);
    if (!fits)
        give_up("the arguments and the environment are too long");
    memcpy(zombie->exchange->data, &counts, sizeof(counts));
    return used;
}

// Past the file's end, reading would raise SIGBUS.
static int64_t fetch(uint8_t *page, void *address)
{
    if (madvise(address, SHADOW_PAGE, MADV_POPULATE_READ))
        return -errno;
    memcpy(page, address, SHADOW_PAGE);
    return 0;
}

// The process's real break is the proxy's own, so the program's is a mapping.
static int64_t move_break(uint64_t wanted)
{
    static uint64_t now;
    uint64_t old_end = PAGE_UP(now), new_end = PAGE_UP(wanted);

    if (!wanted)
        return now = HEAPS_START + (*(uint16_t *)getauxval(AT_RANDOM)) * (uint64_t)SHADOW_PAGE;
    if (new_end < old_end)
        munmap((void *)new_end, old_end - new_end);
    if (new_end > old_end &&
        mmap((void *)old_end, new_end - old_end, PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
        return now;
    return now = wanted;
}

// One word for each of the runtime's threads, whichever process it is in.
static atomic_uint *doorbell(unsigned thread)
{
    static atomic_uint *_Atomic all;

    if (!all) {
        int file = open(DOORBELLS, O_RDWR | O_CLOEXEC);
        void *mapped = mmap(NULL, SHADOW_PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

        if (mapped == MAP_FAILED)
            give_up("cannot map " DOORBELLS ": %m");
        close(file);
        all = mapped;
    }
    return all + thread;
}

static int64_t wait_for_doorbell(const uint64_t *arguments)
{
    atomic_uint *bell = doorbell(arguments[0]);
    int64_t result = program_call(SYS_futex, ARGUMENTS((uintptr_t)bell, arguments[1], 0,
                                                       arguments[2], 0, FUTEX_BITSET_MATCH_ANY));

    *bell = 0;
    return result == -EAGAIN ? 0 : result;
}

static int64_t ring_doorbells(uint64_t threads)
{
    for (; threads; threads &= threads - 1) {
        atomic_uint *bell = doorbell(__builtin_ctzll(threads));

        *bell = 1;
        syscall(SYS_futex, bell, FUTEX_WAKE, 1);
    }
    return 0;
}

static bool would_close_ours(const struct shadow_request *request)
{
    return (request->number == SYS_close && (int)request->arguments[0] >= FIRST_OWN_DESCRIPTOR) ||
           (request->number == SYS_dup3 && (int)request->arguments[1] >= FIRST_OWN_DESCRIPTOR);
}

int64_t serve(struct zombie *zombie, const struct shadow_request *request)
{
    const uint64_t *arguments = request->arguments;

    switch (request->kind) {
    case REQUEST_CALL:
        return would_close_ours(request) ? -EBADF : plain_call(request->number, arguments);
    case REQUEST_PROGRAM_CALL:
        return would_close_ours(request) ? -EBADF : program_call(request->number, arguments);
    case REQUEST_ARGUMENTS:
        return give_arguments(zombie);
    case REQUEST_FETCH:
        return fetch(zombie->exchange->page, (void *)arguments[0]);
    case REQUEST_BREAK:
        return move_break(arguments[0]);
    case REQUEST_ACTION:
        return serve_action(arguments);
    case REQUEST_FORK:
        return serve_fork(zombie, arguments[0]);
    case REQUEST_THREAD:
        return serve_thread(arguments[0]);
    case REQUEST_EXEC:
        return serve_exec(zombie);
    case REQUEST_WAIT:
        return wait_for_doorbell(arguments);
    case REQUEST_WAKE:
        return ring_doorbells(arguments[0]);
    case REQUEST_DIE:
        serve_death(arguments[0]);
    case REQUEST_SAY:
        return dprintf(STDERR_FILENO, "trustshadow: %s\n", zombie->exchange->page);
    default:
        return 0;
    }
}
