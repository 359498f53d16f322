// SPDX-License-Identifier: Apache-2.0
// A signal for the program is noted here, and its handler's mask put in force, until the runtime
// has it. All is done by bare system calls, since the C library keeps two signals for itself.
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "proxy.h"

#define SIGNALS 64
#define LIBRARY_SIGNAL 32
#define ALL (~0ull)

struct kernel_action {
    uint64_t handler, flags, restorer, mask;
};

// call.S
int64_t call_unless(const volatile unsigned *flag, uint32_t number, const uint64_t arguments[6]);
extern const char call_checks[], call_made[], call_called_off[];

static struct kernel_action actions[SIGNALS + 1];
static __thread struct shadow_signal noted[SHADOW_MAX_SIGNALS];
static __thread volatile unsigned noted_count;

int64_t plain_call(uint32_t number, const uint64_t arguments[6])
{
    static const unsigned never;

    for (;;) {
        int64_t result = call_unless(&never, number, arguments);

        if (result != SHADOW_RESTART)
            return result;
    }
}

int64_t program_call(uint32_t number, const uint64_t arguments[6])
{
    return call_unless(&noted_count, number, arguments);
}

static void note_signal(int number, siginfo_t *info, void *given)
{
    ucontext_t *context = given;
    const struct kernel_action *action = &actions[number];
    struct shadow_signal *signal = &noted[noted_count++];
    uint64_t mask, pc = context->uc_mcontext.pc;

    memcpy(&mask, &context->uc_sigmask, sizeof(mask));
    *signal = (struct shadow_signal){.handler = action->handler, .interrupted_mask = mask};
    memcpy(signal->info, info, sizeof(signal->info));
    mask |= action->mask | (action->flags & SA_NODEFER ? 0 : 1ull << (number - 1));
    memcpy(&context->uc_sigmask, noted_count < SHADOW_MAX_SIGNALS / 2 ? &mask : &(uint64_t){ALL},
           sizeof(mask));
    // The call has yet to be made, or Linux has wound it back to be made again.
    if (pc >= (uintptr_t)call_checks && pc < (uintptr_t)call_made)
        context->uc_mcontext.pc = (uintptr_t)call_called_off;
}

static void set_mask(uint64_t mask, uint64_t *old)
{
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, old, sizeof(mask));
}

bool signals_hold(uint64_t *mask)
{
    set_mask(ALL, mask);
    if (noted_count)
        set_mask(*mask, NULL);
    return !noted_count;
}

void signals_release(uint64_t mask)
{
    set_mask(mask, NULL);
}

void signals_hand_over(struct shadow_exchange *exchange)
{
    uint64_t mask;

    exchange->answer.signal_count = 0;
    if (!noted_count)
        return;
    set_mask(ALL, &mask);
    memcpy(exchange->signals, noted, noted_count * sizeof(*noted));
    exchange->answer.signal_count = noted_count;
    noted_count = 0;
    set_mask(mask, NULL);
}

static int64_t install(int number, const struct kernel_action *wanted, struct kernel_action *old)
{
    const uint64_t passed_on = SA_RESTART | SA_RESETHAND | SA_NOCLDSTOP | SA_NOCLDWAIT;
    struct kernel_action ours = {0};

    if (wanted) {
        ours = (struct kernel_action){wanted->handler, (wanted->flags & passed_on) | SA_SIGINFO, 0,
                                      ALL};
        if (wanted->handler > (uintptr_t)SIG_IGN)
            ours.handler = (uintptr_t)note_signal;
    }
    return plain_call(SYS_rt_sigaction, ARGUMENTS(number, wanted ? (uintptr_t)&ours : 0,
                                                  (uintptr_t)old, sizeof(ours.mask)));
}

int64_t serve_action(const uint64_t *arguments)
{
    struct kernel_action wanted = {arguments[2], arguments[3], 0, arguments[4]}, old;
    int number = arguments[0];
    uint64_t mask;
    int64_t error;

    if (!signals_hold(&mask))
        return SHADOW_RESTART;
    if (arguments[1] && wanted.handler > (uintptr_t)SIG_IGN) // Another thread may get it at once
        actions[number] = wanted;
    error = install(number, arguments[1] ? &wanted : NULL, &old);
    signals_release(mask);
    return error ?: old.handler == (uintptr_t)SIG_IGN;
}

void signals_reinstall(void)
{
    for (int number = LIBRARY_SIGNAL; number < LIBRARY_SIGNAL + 2; number++)
        if (actions[number].handler)
            install(number, &actions[number], NULL);
}

void serve_death(int signal)
{
    install(signal, &(struct kernel_action){.handler = (uintptr_t)SIG_DFL}, NULL);
    set_mask(~(1ull << (signal - 1)), NULL);
    syscall(SYS_tkill, gettid(), signal);
    _exit(128 + signal);
}
