/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Boot firmware that makes the accesses that monitor.py asks for, at EL1 in either world.
 * The serial port brings three words: a command, x20 and x21. It takes back x22, the result, and
 * x23, the syndrome of any exception. With TrustZone, a second core reads a bridged device for
 * ever from EL3, and counts its reads.
 */
    .equ UART, 0x09000000
    .equ UARTFR, 0x18
    .equ UARTFR_RXFE, 4
    .equ FIRST_DEVICE, 0x09100000
    .equ HOME, 0x41000000
    .equ SECOND_CORE_READS, 0x42000000
    .equ SCR_RW, 1 << 10
    .equ EL1H_MASKED, 0x3c5

start:
    mrs x0, mpidr_el1
    tst x0, #0xff
    b.ne second_core

    /* The normal world cannot run from the flash chip. */
    adr x0, start
    adr x1, end
    mov x2, #HOME
1:  ldr x3, [x0], #8
    str x3, [x2], #8
    cmp x0, x1
    b.lo 1b
    mov x0, #HOME
    add x0, x0, #in_ram - start
    br x0

in_ram:
    adr x0, vectors
    msr vbar_el1, x0
    mrs x1, CurrentEL
    cmp x1, #3 << 2
    b.ne greet
    msr vbar_el3, x0
    mov x0, #SCR_RW
    msr scr_el3, x0
    mov x0, #EL1H_MASKED
    msr spsr_el3, x0
    adr x0, greet
    msr elr_el3, x0
    eret

greet:
    mov x28, #UART
    ldr x0, =0x726f74696e6f6d3e /* ">monitor" */
    bl send
serve:
    bl receive
    mov x19, x0
    bl receive
    mov x20, x0
    bl receive
    mov x21, x0
    mov x22, #0
    mov x23, #0
    adr x0, commands
    add x0, x0, x19, lsl #4
    blr x0
    mov x0, x22
    bl send
    mov x0, x23
    bl send
    b serve

.macro command first, second=nop, third=nop
    \first
    \second
    \third
    ret
.endm

commands:
    command "ldrb w22, [x20]"
    command "ldrh w22, [x20]"
    command "ldr w22, [x20]"
    command "ldr x22, [x20]"
    command "strb w21, [x20]"
    command "strh w21, [x20]"
    command "str w21, [x20]"
    command "str x21, [x20]"
    command "str wzr, [x20]", "ldr w22, [x21]"
    command "smc #0"
    command "wfi"
    command "b time_reads"
    command "mov x0, x20", "hvc #0"

time_reads:
    mrs x1, cntvct_el0
1:  ldr w0, [x20]
    subs x21, x21, #1
    b.ne 1b
    mrs x22, cntvct_el0
    sub x22, x22, x1
    ret

receive:
    mov x2, #8
1:  ldr w1, [x28, #UARTFR]
    tbnz w1, #UARTFR_RXFE, 1b
    ldr w1, [x28]
    extr x0, x1, x0, #8
    subs x2, x2, #1
    b.ne 1b
    ret

send:
    mov x2, #8
1:  strb w0, [x28]
    lsr x0, x0, #8
    subs x2, x2, #1
    b.ne 1b
    ret

/* It has no vectors, so a bus error stops the count. */
second_core:
    mov x0, #FIRST_DEVICE
    mov x1, #SECOND_CORE_READS
    mov x2, #0
1:  ldr w3, [x0]
    add x2, x2, #1
    str x2, [x1]
    b 1b

    .ltorg
    .balign 0x800
vectors:
    .org vectors + 0x200 /* an exception at EL1: note it, and go on after the access */
    mrs x23, esr_el1
    mrs x0, elr_el1
    add x0, x0, #4
    msr elr_el1, x0
    eret
    .org vectors + 0x400 /* the SMC: x20 is 1 for the normal world */
    orr x0, x20, #SCR_RW
    msr scr_el3, x0
    eret
    .balign 8
end:
