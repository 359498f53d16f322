// SPDX-License-Identifier: Apache-2.0
// One file of a payload's data. payload.mk defines the three names.

    .section .rodata.file, "a"
    .balign 16
    .global NAME, NAME_END
NAME:
    .incbin FILE
NAME_END:
