/* SPDX-License-Identifier: Apache-2.0 */
ENTRY(reset)

MEMORY {
    RAM : ORIGIN = 0x20000000, LENGTH = 16M
}

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        . = 0x100;
        KEEP(*(.header))
        *(.text .text.* .rodata .rodata.* .data .data.*)
    } >RAM
    .bss (NOLOAD) : ALIGN(8) {
        bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(8);
        bss_end = .;
        . += 8K;
        engine_stack_top = .;
        *(.noinit)
    } >RAM
    /DISCARD/ : { *(.ARM.exidx*) }
}
