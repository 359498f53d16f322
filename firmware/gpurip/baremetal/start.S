// SPDX-License-Identifier: Apache-2.0
// The boot loader jumps to the first byte at EL1, with the MMU on or off, and is never called back.

// Device-nGnRE and write-back, in the order of mmu.c's attributes.
#define MAIR 0xff04
// 39 bits through TTBR0 alone, in 4 KiB pages, with cached tables and 40 physical bits.
#define TCR 0x280803519
// The reserved ones, WXN, both caches, the stack's alignment check and the MMU.
#define SCTLR 0x30d8180d

    .section .text.start, "ax"
    .global start, lab_key, mmu_switch
start:
    b 1f
    .balign 8
lab_key:
    .ascii "<the lab's public key goes here>"
1:  msr daifset, #0xf
    msr spsel, #1
    adr x0, vectors
    msr vbar_el1, x0
    isb
    ldr x0, =bss_start
    ldr x1, =program_end
2:  stp xzr, xzr, [x0], #16
    cmp x0, x1
    b.lo 2b
    ldr x0, =stack_end
    mov sp, x0
    b run_bundle

// Any old tables agree with ours on every address and cache RAM alike, so no line needs cleaning.
mmu_switch:
    ldr x1, =MAIR
    ldr x2, =TCR
    ldr x3, =SCTLR
    bic x4, x3, #1
    bic x4, x4, #1 << 19
    dsb sy
    msr sctlr_el1, x4
    isb
    msr mair_el1, x1
    msr tcr_el1, x2
    msr ttbr0_el1, x0
    tlbi vmalle1
    ic iallu
    dsb sy
    isb
    msr sctlr_el1, x3
    isb
    ret

exception:
    ldr x0, =stack_end
    mov sp, x0
    b report_exception
    .ltorg

    .balign 2048
vectors:
    .rept 16
    .balign 128
    b exception
    .endr
