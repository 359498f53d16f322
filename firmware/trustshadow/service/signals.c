// SPDX-License-Identifier: Apache-2.0
// Linux keeps the masks and says when a signal has come. The runtime keeps the handlers, and builds
// the frame in the program's private memory.
#include <asm/unistd.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "application.h"
#include "calls.h"
#include "space.h"

#define FLAGS_OF_PSTATE 0xf0000000
#define HAS_RESTORER 0x04000000
#define VECTORS_MAGIC 0x46508001
#define UNUSED_RESERVE (4096 - 544)
#define FAULT_ADDRESS_WORD 4

// Linux's rt_sigframe, as far as it is filled.
struct frame {
    int32_t info[32];
    uint64_t flags, link;
    struct signal_stack stack;
    uint64_t mask, padding[15];
    _Alignas(16) uint64_t fault_address;
    uint64_t x[31], sp, pc, pstate;
    _Alignas(16) uint32_t magic;
    uint32_t size, status, control;
    uint64_t q[32][2], end[2];
};

static bool is_handler(uint64_t handler)
{
    return handler > (uintptr_t)SIG_IGN;
}

void signals_start_afresh(void)
{
    static const uint32_t code[] = {0xd2800008 | __NR_rt_sigreturn << 5, 0xd4000001}; // MOV and SVC
    struct process *process = current->process;
    struct page *page = page_create(PAGE_PUBLIC, 0);

    memset(process->actions, 0, sizeof(process->actions));
    memset(process->previous_handlers, 0, sizeof(process->previous_handlers));
    current->signal_stack = (struct signal_stack){.flags = SS_DISABLE};
    make_runnable(memcpy(page->frame, code, sizeof(code)));
    regions_add(&process->regions, (struct region){.start = SIGNAL_RETURN_AT,
                                                   .end = SIGNAL_RETURN_AT + SHADOW_PAGE,
                                                   .rights = PROT_READ | PROT_EXEC});
    space_install(SIGNAL_RETURN_AT, page);
}

int64_t call_rt_sigaction(const uint64_t *x)
{
    struct process *process = current->process;
    unsigned index = (int)x[0] - 1;
    struct action old, wanted = {0};
    int64_t was_ignored;

    if (index >= SIGNALS || x[3] != sizeof(wanted.mask))
        return -EINVAL;
    if (x[1] && !user_read(&wanted, x[1], sizeof(wanted)))
        return -EFAULT;
    old = process->actions[index];
    if (x[1]) { // Before Linux has it, since another thread may get the signal at once
        process->previous_handlers[index] = old.handler;
        process->actions[index] = wanted;
    }
    was_ignored =
        ASK(REQUEST_ACTION, index + 1, x[1] != 0, wanted.handler, wanted.flags, wanted.mask);
    if (is_error(was_ignored)) {
        process->actions[index] = old;
        return was_ignored;
    }
    if (!is_handler(old.handler))
        old.handler = (uintptr_t)(was_ignored ? SIG_IGN : SIG_DFL);
    return !x[2] || user_write(x[2], &old, sizeof(old)) ? 0 : -EFAULT;
}

static bool is_on_signal_stack(void)
{
    return current->registers.sp - current->signal_stack.start - 1 < current->signal_stack.size;
}

int64_t call_sigaltstack(const uint64_t *x)
{
    struct signal_stack old = current->signal_stack, wanted;

    old.flags = is_on_signal_stack() ? SS_ONSTACK : old.size ? 0 : SS_DISABLE;
    if (x[0] && !user_read(&wanted, x[0], sizeof(wanted)))
        return -EFAULT;
    if (x[0] && is_on_signal_stack())
        return -EPERM;
    if (x[0])
        current->signal_stack = wanted.flags & SS_DISABLE ? (struct signal_stack){0} : wanted;
    return !x[1] || user_write(x[1], &old, sizeof(old)) ? 0 : -EFAULT;
}

static _Noreturn void die(int signal)
{
    ASK(REQUEST_DIE, signal);
    process_end(128 + signal);
}

static void save(struct frame *frame)
{
    const struct registers *registers = &current->registers;

    vectors_save(&current->vectors);
    memcpy(frame->x, registers->x, sizeof(frame->x));
    memcpy(frame->q, current->vectors.q, sizeof(frame->q));
    frame->sp = registers->sp;
    frame->pc = registers->pc;
    frame->pstate = registers->pstate;
    frame->stack = current->signal_stack;
    frame->magic = VECTORS_MAGIC;
    frame->size = offsetof(struct frame, end) - offsetof(struct frame, magic);
    frame->status = current->vectors.status;
    frame->control = current->vectors.control;
}

// Another thread may have changed the handler while the signal was on its way.
static void check_handler(unsigned index, uint64_t handler)
{
    const struct process *process = current->process;

    if (index >= SIGNALS || !is_handler(handler) ||
        (handler != process->actions[index].handler &&
         (process->thread_count == 1 || handler != process->previous_handlers[index])))
        fail("signal-handler");
}

static void deliver(const struct shadow_signal *signal)
{
    struct registers *registers = &current->registers;
    struct frame frame = {.mask = signal->interrupted_mask};
    unsigned index = signal->info[0] - 1u;
    struct action action;
    uint64_t sp = registers->sp;

    check_handler(index, signal->handler);
    action = current->process->actions[index];
    if (action.flags & SA_RESETHAND)
        current->process->actions[index].handler = (uintptr_t)SIG_DFL;
    if (action.flags & SA_ONSTACK && current->signal_stack.size && !is_on_signal_stack())
        sp = current->signal_stack.start + current->signal_stack.size;
    sp = (sp - sizeof(frame) - UNUSED_RESERVE) & ~15ull;
    memcpy(frame.info, signal->info, sizeof(frame.info));
    save(&frame);
    if (!user_write(sp, &frame, sizeof(frame)))
        die(SIGSEGV);
    registers->x[0] = index + 1;
    registers->x[1] = registers->sp = sp;
    registers->x[2] = sp + offsetof(struct frame, flags);
    registers->x[30] = action.flags & HAS_RESTORER ? action.restorer : SIGNAL_RETURN_AT;
    registers->pc = signal->handler;
}

void signals_deliver(void)
{
    for (unsigned i = 0; i < current->signal_count; i++)
        deliver(&current->signals[i]);
    current->signal_count = 0;
}

int64_t call_rt_sigreturn(const uint64_t *x)
{
    struct registers *registers = &current->registers;
    struct frame frame;

    (void)x;
    if (!user_read(&frame, registers->sp, sizeof(frame)))
        die(SIGSEGV);
    // A signal that came first has been given this handler's mask, and must be handled under it.
    if (PROGRAM_CALL(__NR_rt_sigprocmask, SIG_SETMASK, data_put(0, &frame.mask, sizeof(frame.mask)),
                     0, sizeof(frame.mask)) == SHADOW_RESTART) {
        registers->pc -= 4;
        return registers->x[0];
    }
    memcpy(registers->x, frame.x, sizeof(frame.x));
    registers->sp = frame.sp;
    registers->pc = frame.pc;
    registers->pstate = frame.pstate & FLAGS_OF_PSTATE;
    memcpy(current->vectors.q, frame.q, sizeof(frame.q));
    current->vectors.status = frame.status;
    current->vectors.control = frame.control;
    vectors_load(&current->vectors);
    return registers->x[0];
}

// It goes round by Linux for the sake of the mask. The address does not.
void signals_raise_fault(int signal, uint64_t address)
{
    unsigned before = current->signal_count;

    if (!is_handler(current->process->actions[signal - 1].handler))
        die(signal);
    if (PROGRAM_CALL(__NR_tkill, CALL(__NR_gettid, 0), signal) == SHADOW_RESTART)
        return; // It will fault again
    for (unsigned i = before; i < current->signal_count; i++) {
        int32_t *info = current->signals[i].info;

        if (info[0] == signal) {
            info[2] = signal == SIGSEGV && regions_find(&current->process->regions, address)
                          ? SEGV_ACCERR
                          : SEGV_MAPERR;
            memcpy(info + FAULT_ADDRESS_WORD, &address, sizeof(address));
            return;
        }
    }
    die(signal); // It is blocked
}
