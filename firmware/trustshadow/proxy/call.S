// SPDX-License-Identifier: Apache-2.0
// A system call that is called off if a signal comes before it, rather than wait with that unheard.
    .text
    .global call_unless, call_checks, call_made, call_called_off
call_unless:
    mov x9, x0
    mov w8, w1
    ldp x4, x5, [x2, #32]
    ldp x0, x1, [x2]
    ldp x2, x3, [x2, #16]
call_checks:
    ldr w10, [x9]
    cbnz w10, call_called_off
    svc #0
call_made:
    ret
call_called_off:
    mov x0, #-512
    ret

    .section .note.GNU-stack, "", %progbits
