// SPDX-License-Identifier: Apache-2.0
#include <asm/unistd.h>
#include <secure/memory.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "application.h"
#include "calls.h"
#include "files.h"
#include "space.h"
#include "sysreg.h"

#define CPACR_FP_ALLOWED (3u << 20)
#define SCTLR_CACHE_TYPE_READABLE (1u << 15)
#define STANDARD_DESCRIPTORS 3
#define SLICES_PER_S 250
#define TIMER_ENABLED 1
#define ESR_IS_WRITE (1u << 6)
#define ESR_IS_MISALIGNED(esr) (((esr)&0x3f) == 0x21)

enum exception_class {
    CLASS_WAIT = 0x01,
    CLASS_SYSTEM_CALL = 0x15,
    CLASS_INSTRUCTION_ABORT = 0x20,
    CLASS_PC_ALIGNMENT = 0x22,
    CLASS_DATA_ABORT = 0x24,
    CLASS_SP_ALIGNMENT = 0x26,
    CLASS_BREAKPOINT = 0x3c,
};

struct thread *current, *threads[SHADOW_MAX_THREADS];
struct process *processes;

static struct fibre service_fibre;

struct process *process_create(struct application *application, const struct process *parent)
{
    struct process *process = secure_alloc(sizeof(*process));

    if (!process)
        return NULL;
    if (parent)
        *process = *parent;
    else
        memset(process->is_open, true, STANDARD_DESCRIPTORS);
    process->table = NULL;
    process->thread_count = 0;
    process->application = application_hold(application);
    process->next = processes;
    processes = process;
    files_inherit(process);
    return process;
}

static void process_destroy(struct process *process)
{
    struct process **link = &processes;

    while (*link != process)
        link = &(*link)->next;
    *link = process->next;
    space_destroy(process);
    files_close_all(process);
    application_release(process->application);
    secure_free(process);
}

// A process that is left with no thread is destroyed.
struct thread *thread_create(struct process *process, void (*start)(void))
{
    struct thread *thread = NULL;
    unsigned number = 0;

    while (number < SHADOW_MAX_THREADS && threads[number])
        number++;
    if (process && number < SHADOW_MAX_THREADS)
        thread = secure_alloc(sizeof(*thread));
    if (!thread) {
        if (process && !process->thread_count)
            process_destroy(process);
        return NULL;
    }
    thread->process = process;
    thread->number = number;
    thread->signal_stack.flags = SS_DISABLE;
    thread->fibre = (struct fibre){.resume_at = start, .stack = thread->stack + THREAD_STACK_BYTES};
    process->thread_count++;
    return threads[number] = thread;
}

void thread_destroy(struct thread *thread)
{
    threads[thread->number] = NULL;
    for (unsigned number = 0; number < SHADOW_MAX_THREADS; number++) {
        struct thread *made = threads[number];

        if (made && made->creator == thread && made->ticket)
            thread_destroy(made);
        else if (made && made->creator == thread)
            made->creator = NULL;
    }
    files_let_go(thread);
    secure_free(thread->exec_strings);
    if (!--thread->process->thread_count)
        process_destroy(thread->process);
    secure_free(thread);
}

// TF-A puts Linux's timer aside for each call, so ours has to raise that line in its place.
static void start_time_slice(void)
{
    uint64_t slice = READ_SYSREG(cntfrq_el0) / SLICES_PER_S, now = READ_SYSREG(cntvct_el0);

    if (READ_SYSREG(cntv_cval_el0) < now + slice / 4) {
        WRITE_SYSREG(cntv_cval_el0, now + slice);
        WRITE_SYSREG(cntv_ctl_el0, TIMER_ENABLED);
    }
}

// TF-A gives Linux its own general registers back, and this its own floating-point ones.
void thread_resume(struct thread *thread)
{
    static struct vectors of_linux;

    WRITE_SYSREG(cpacr_el1, CPACR_FP_ALLOWED);
    WRITE_SYSREG(sctlr_el1, READ_SYSREG(sctlr_el1) | SCTLR_CACHE_TYPE_READABLE);
    vectors_save(&of_linux);
    vectors_load(&thread->vectors);
    current = thread;
    start_time_slice();
    space_enter(thread->process);
    fibre_switch(&service_fibre, &thread->fibre);
    space_leave();
    current = NULL;
    vectors_save(&thread->vectors);
    vectors_load(&of_linux);
    WRITE_SYSREG(cpacr_el1, 0);
}

void thread_suspend(void)
{
    fibre_switch(&current->fibre, &service_fibre);
}

void threads_end_others(void)
{
    for (unsigned number = 0; number < SHADOW_MAX_THREADS; number++)
        if (threads[number] && threads[number] != current &&
            threads[number]->process == current->process)
            threads[number]->has_ended = true;
}

void process_end(int status)
{
    current->process->has_ended = true;
    threads_end_others();
    for (;;)
        CALL(__NR_exit_group, status);
}

void fail(const char *check)
{
    current->process->has_ended = true;
    threads_end_others();
    say("check failed: %s", check);
    process_end(SHADOW_FAILED_STATUS);
}

void *allocate(size_t size)
{
    void *memory = secure_alloc(size);

    if (!memory)
        fail("out-of-memory");
    return memory;
}

static void on_abort(uint64_t syndrome, uint64_t address, int right)
{
    if (ESR_IS_MISALIGNED(syndrome))
        signals_raise_fault(SIGBUS, address);
    else if (!space_touch(address, right))
        signals_raise_fault(SIGSEGV, address);
}

static void on_exception(void)
{
    uint64_t syndrome = READ_SYSREG(esr_el1), pc = current->registers.pc;

    switch (syndrome >> 26 & 0x3f) {
    case CLASS_SYSTEM_CALL:
        calls_handle();
        break;
    case CLASS_DATA_ABORT:
        on_abort(syndrome, READ_SYSREG(far_el1), syndrome & ESR_IS_WRITE ? PROT_WRITE : PROT_READ);
        break;
    case CLASS_INSTRUCTION_ABORT:
        on_abort(syndrome, pc, PROT_EXEC);
        break;
    case CLASS_WAIT:
        current->registers.pc += 4;
        break;
    case CLASS_PC_ALIGNMENT:
    case CLASS_SP_ALIGNMENT:
        signals_raise_fault(SIGBUS, pc);
        break;
    case CLASS_BREAKPOINT:
        signals_raise_fault(SIGTRAP, pc);
        break;
    default:
        signals_raise_fault(SIGILL, pc);
    }
}

void thread_run_program(void)
{
    for (;;) {
        signals_deliver();
        if (user_enter(&current->registers) == STOP_EXCEPTION)
            on_exception();
        else
            ASK(REQUEST_NOTHING, 0);
    }
}
