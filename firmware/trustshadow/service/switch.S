// SPDX-License-Identifier: Apache-2.0
// Into a shielded program at S-EL0, and back.
#define SP 248
#define PSTATE 264

.macro each_pair op, base
    \op x2, x3, [\base, #16]
    \op x4, x5, [\base, #32]
    \op x6, x7, [\base, #48]
    \op x8, x9, [\base, #64]
    \op x10, x11, [\base, #80]
    \op x12, x13, [\base, #96]
    \op x14, x15, [\base, #112]
    \op x16, x17, [\base, #128]
    \op x18, x19, [\base, #144]
    \op x20, x21, [\base, #160]
    \op x22, x23, [\base, #176]
    \op x24, x25, [\base, #192]
    \op x26, x27, [\base, #208]
    \op x28, x29, [\base, #224]
.endm

.macro each_kept op
    \op x19, x20, [sp, #16]
    \op x21, x22, [sp, #32]
    \op x23, x24, [sp, #48]
    \op x25, x26, [sp, #64]
    \op x27, x28, [sp, #80]
    \op x29, x30, [sp, #96]
.endm

    .section .text.user_enter, "ax"
    .global user_enter
user_enter:
    mrs x1, vbar_el1
    stp x0, x1, [sp, #-112]!
    each_kept stp
    adr x1, user_vectors
    msr vbar_el1, x1
    ldp x1, x2, [x0, #SP]
    msr sp_el0, x1
    msr elr_el1, x2
    ldp x1, x2, [x0, #PSTATE]
    msr spsr_el1, x1
    msr tpidr_el0, x2
    each_pair ldp, x0
    ldr x30, [x0, #240]
    ldp x0, x1, [x0]
    eret

// The program's x0 and x1 are on the stack, and x1 says why it has stopped.
user_leave:
    ldr x0, [sp, #16]
    each_pair stp, x0
    str x30, [x0, #240]
    ldp x2, x3, [sp], #16
    stp x2, x3, [x0]
    mrs x2, sp_el0
    mrs x3, elr_el1
    stp x2, x3, [x0, #SP]
    mrs x2, spsr_el1
    mrs x3, tpidr_el0
    stp x2, x3, [x0, #PSTATE]
    ldr x2, [sp, #8]
    msr vbar_el1, x2
    isb
    mov x0, x1
    each_kept ldp
    add sp, sp, #112
    ret

.macro vector offset, why
    .org user_vectors + \offset
    stp x0, x1, [sp, #-16]!
    mov x1, #\why
    b user_leave
.endm

// Only those from EL0 can be taken. Linux's interrupts come as FIQs, and stay pending for it.
    .balign 0x800
user_vectors:
    vector 0x400, 0
    vector 0x480, 1
    vector 0x500, 1
    vector 0x580, 0

.macro each_vector op
    .irp n, 0, 4, 8, 12, 16, 20, 24, 28
    .altmacro
    four \op, %(\n), %(\n + 3)
    .noaltmacro
    .endr
.endm

.macro four op, first, last
    \op {v\first\().2d - v\last\().2d}, [x0], #64
.endm

    .arch armv8-a+simd
    .section .text.vectors_switch, "ax"
    .global vectors_save, vectors_load
vectors_save:
    each_vector st1
    mrs x1, fpsr
    mrs x2, fpcr
    stp x1, x2, [x0]
    ret

vectors_load:
    each_vector ld1
    ldp x1, x2, [x0]
    msr fpsr, x1
    msr fpcr, x2
    ret
