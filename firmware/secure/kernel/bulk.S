// SPDX-License-Identifier: Apache-2.0
// Buffers pass through these two, so they move 64 bytes at a step. Not for devices' registers.

    .text
    .global memcpy, memset
memcpy:
    mov x3, x0
    b 2f
1:  ldp x4, x5, [x1]
    ldp x6, x7, [x1, #16]
    ldp x8, x9, [x1, #32]
    ldp x10, x11, [x1, #48]
    stp x4, x5, [x3]
    stp x6, x7, [x3, #16]
    stp x8, x9, [x3, #32]
    stp x10, x11, [x3, #48]
    add x1, x1, #64
    add x3, x3, #64
2:  subs x2, x2, #64
    b.hs 1b
    add x2, x2, #64
    b 4f
3:  ldr x4, [x1], #8
    str x4, [x3], #8
4:  subs x2, x2, #8
    b.hs 3b
    add x2, x2, #8
    b 6f
5:  ldrb w4, [x1], #1
    strb w4, [x3], #1
6:  subs x2, x2, #1
    b.hs 5b
    ret

memset:
    mov x3, x0
    and x1, x1, #0xff
    mov x4, #0x0101010101010101
    mul x1, x1, x4
    b 2f
1:  stp x1, x1, [x3, #16]
    stp x1, x1, [x3, #32]
    stp x1, x1, [x3, #48]
    stp x1, x1, [x3], #64
2:  subs x2, x2, #64
    b.hs 1b
    add x2, x2, #64
    b 4f
3:  strb w1, [x3], #1
4:  subs x2, x2, #1
    b.hs 3b
    ret
