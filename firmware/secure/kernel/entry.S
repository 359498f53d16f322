// SPDX-License-Identifier: Apache-2.0
// Every way into the kernel. Interrupts stay masked throughout, and each entry starts on an empty
// stack, so no register is ever saved.
#include "cpu.h"

// Device-nGnRE, uncached and write-back, in the order of mmu.c's attributes.
#define MAIR 0xff4404
// 39 bits through TTBR0 alone, in 4 KiB pages, with cached tables and 40 physical bits.
#define TCR 0x280803519
// The reserved ones, WXN, both caches, the stack's alignment check and the MMU.
#define SCTLR 0x30d8180d

.macro empty_stack
    mrs x9, mpidr_el1
    and x9, x9, #0xff
    ldr x10, =STACK_GUARD_BYTES + STACK_BYTES
    ldr x11, =stacks
    madd x11, x9, x10, x11
    add sp, x11, x10
    mov x29, #0
.endm

.macro return_to_tfa what
    ldr x0, =\what
    smc #0
.endm

.macro acknowledge label, what
\label:
    mov x1, #0
    return_to_tfa \what
.endm

    .section .text.boot, "ax"
    .global boot
boot: // x2 is the device tree, if the board has one here
    mov x19, x2
    bl set_up_core
    ldr x0, =bss_start
    ldr x1, =bss_end
1:  stp xzr, xzr, [x0], #16
    cmp x0, x1
    b.lo 1b
    empty_stack
    mov x0, x19
    bl kernel_start
    adr x1, entries
    return_to_tfa OPTEED_BOOT_DONE

entries: // In opteed's order
    b yielding_call
    b fast_call
    b core_on
    b core_off
    b core_resume
    b core_suspend
    b secure_interrupt
    b system_off
    b system_reset

yielding_call:
    empty_stack
    msr daifclr, #4 // A late bus error is this call's fault, not Linux's
    bl calls_yielding

fast_call:
    empty_stack
    bl calls_fast

core_on:
    mrs x1, mpidr_el1
    and x1, x1, #0xffffff & ~(MAX_CORES - 1)
    cbnz x1, 1f // It would have no stack. TF-A reports the refusal
    bl set_up_core
    bl cpu_enable_mmu
    mov x1, #0
1:  return_to_tfa OPTEED_ON_DONE

    acknowledge core_off, OPTEED_OFF_DONE
    acknowledge core_resume, OPTEED_RESUME_DONE
    acknowledge core_suspend, OPTEED_SUSPEND_DONE
    acknowledge secure_interrupt, OPTEED_FIQ_DONE
    acknowledge system_off, OPTEED_SYSTEM_OFF_DONE
    acknowledge system_reset, OPTEED_SYSTEM_RESET_DONE

    .global cpu_end_call
cpu_end_call:
    msr daifset, #4
    mov x4, x3
    mov x3, x2
    mov x2, x1
    mov x1, x0
    return_to_tfa OPTEED_CALL_DONE

set_up_core:
    ldr x0, =exception_vectors
    msr vbar_el1, x0
    msr cpacr_el1, xzr // Floating-point registers still hold Linux's values, so using one faults
    isb
    ret

    .global cpu_enable_mmu
cpu_enable_mmu:
    ldr x0, =MAIR
    msr mair_el1, x0
    ldr x0, =TCR
    msr tcr_el1, x0
    ldr x0, =mmu_tables
    msr ttbr0_el1, x0
    tlbi vmalle1
    dsb sy
    isb
    ldr x0, =SCTLR
    msr sctlr_el1, x0
    isb
    ret

exception:
    mov x0, x30
    empty_stack
    bl fault_report
    .ltorg

    .section .text.vectors, "ax"
    .balign 0x800
exception_vectors:
    .rept 16
    .balign 0x80
    b exception
    .endr

    .section .stacks, "aw", %nobits
    .balign 0x1000
    .global stacks
stacks:
    .space MAX_CORES * (STACK_GUARD_BYTES + STACK_BYTES)
