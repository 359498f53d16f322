// SPDX-License-Identifier: Apache-2.0
// Services share the kernel's memory, so after a fault in any of them none can be trusted.
#include <secure/log.h>

#include "cpu.h"
#include "kernel.h"

#define ESR_CLASS(esr) ((esr) >> 26 & 0x3f)
#define ESR_IS_WRITE (1u << 6)

enum exception_class {
    CLASS_FLOATING_POINT = 0x07,
    CLASS_INSTRUCTION_ABORT = 0x21,
    CLASS_DATA_ABORT = 0x25,
    CLASS_SERROR = 0x2f,
};

static const char *describe(uint64_t esr, uint64_t address)
{
    switch (ESR_CLASS(esr)) {
    case CLASS_FLOATING_POINT:
        return "use of floating point";
    case CLASS_INSTRUCTION_ABORT:
        return "bad jump";
    case CLASS_DATA_ABORT:
        if (address - (uintptr_t)stacks[cpu_number()].guard < STACK_GUARD_BYTES)
            return "stack overflow";
        return esr & ESR_IS_WRITE ? "bad write" : "bad read";
    case CLASS_SERROR:
        return "bus error";
    default:
        return "exception";
    }
}

void fault_report(uintptr_t link_register)
{
    uint64_t esr = READ_SYSREG(esr_el1), address = READ_SYSREG(far_el1);

    secure_panic("%s on core %u: pc %lx, lr %lx, address %lx, esr %lx", describe(esr, address),
                 cpu_number(), READ_SYSREG(elr_el1), link_register, address, esr);
}

void secure_panic(const char *format, ...)
{
    static bool has_panicked;
    va_list arguments;

    // Reporting may fault in turn.
    if (!has_panicked) {
        has_panicked = true;
        va_start(arguments, format);
        log_line("secure: fault: ", format, arguments);
        va_end(arguments);
    }
    calls_abandon();
}
