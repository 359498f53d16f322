// SPDX-License-Identifier: Apache-2.0
// New threads and processes, and their ends.
#include <asm/unistd.h>
#include <errno.h>
#include <linux/sched.h>
#include <signal.h>

#include "calls.h"
#include "space.h"

#define OF_A_THREAD (CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD)
#define OF_EITHER (CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID)

static _Noreturn void start_clone(void)
{
    while (current->creator)
        CALL(__NR_sched_yield, 0);
    if (current->set_id_at)
        user_write(current->set_id_at, &(uint32_t){CALL(__NR_gettid, 0)}, sizeof(uint32_t));
    thread_run_program();
}

// After a vfork, too, the child has a copy of the memory, and the parent does not wait.
static bool is_covered(uint64_t flags)
{
    if (flags & CLONE_THREAD)
        return (flags & ~(OF_EITHER | CLONE_SYSVSEM | CLONE_DETACHED)) == OF_A_THREAD;
    flags &= ~OF_EITHER;
    return flags == SIGCHLD || flags == (SIGCHLD | CLONE_VM | CLONE_VFORK);
}

static struct thread *create_clone(const uint64_t *x)
{
    static uint64_t last_ticket;
    struct process *process = current->process;
    bool forks = !(x[0] & CLONE_THREAD);
    struct thread *child =
        thread_create(forks ? process_create(process->application, process) : process, start_clone);

    if (!child)
        return NULL;
    child->ticket = ++last_ticket;
    child->creator = current;
    child->registers = current->registers;
    child->registers.x[0] = 0;
    child->registers.sp = x[1] ?: child->registers.sp;
    if (x[0] & CLONE_SETTLS)
        child->registers.thread_pointer = x[3];
    child->set_id_at = x[0] & CLONE_CHILD_SETTID ? x[4] : 0;
    child->clear_id_at = x[0] & CLONE_CHILD_CLEARTID ? x[4] : 0;
    vectors_save(&child->vectors);
    if (forks) {
        child->signal_stack = current->signal_stack;
        child->has_ended = true; // If memory runs out halfway, it must never run
        space_fork(child->process);
        child->has_ended = false;
    }
    return child;
}

int64_t call_clone(const uint64_t *x)
{
    struct thread *child;
    unsigned number;
    int64_t id;

    if (!is_covered(x[0]))
        return calls_not_covered(__NR_clone);
    if (!(child = create_clone(x)))
        return -EAGAIN;
    number = child->number;
    id = ASK(x[0] & CLONE_THREAD ? REQUEST_THREAD : REQUEST_FORK, child->ticket);
    if (id > 0 && x[0] & CLONE_PARENT_SETTID)
        user_write(x[2], &(uint32_t){id}, sizeof(uint32_t));
    child = threads[number]; // Its session may have closed by now
    if (child && child->creator == current) {
        child->creator = NULL;
        child->has_ended |= id <= 0;
        if (child->ticket)
            thread_destroy(child);
    }
    if (!is_error(id) &&
        (id <= 0 || id > INT32_MAX)) // With 0, the parent would take itself for the child
        fail("child-id");
    return id;
}

int64_t call_set_tid_address(const uint64_t *x)
{
    current->clear_id_at = x[0];
    return CALL(__NR_gettid, 0);
}

int64_t call_exit(const uint64_t *x)
{
    if (current->process->thread_count == 1)
        process_end(x[0] & 0xff);
    if (current->clear_id_at && user_write(current->clear_id_at, &(uint32_t){0}, sizeof(uint32_t)))
        futex_wake(current->clear_id_at, 1, UINT32_MAX);
    for (;;)
        ASK(REQUEST_END_THREAD, 0);
}

int64_t call_exit_group(const uint64_t *x)
{
    process_end(x[0] & 0xff);
}
