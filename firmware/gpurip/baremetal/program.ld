/* SPDX-License-Identifier: Apache-2.0 */

ENTRY(start)

SECTIONS
{
    . = 0x48000000;
    program_start = .;
    .code : {
        KEEP(*(.text.start))
        *(.text .text.*)
    }
    code_end = ALIGN(4096);
    .constants code_end : { *(.rodata .rodata.*) }
    constants_end = ALIGN(4096);
    .data : { *(.data .data.*) }
    ASSERT(!SIZEOF(.data), "Initialised data would cost a page of padding. Set it at run time.")
    /* It overflows into the constants, which cannot be written. */
    .stack constants_end (NOLOAD) : { . += 32K; }
    stack_end = .;
    .bss : {
        bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4096);
    }
    program_end = .;
    /DISCARD/ : { *(.eh_frame .note .note.* .comment) }
}
