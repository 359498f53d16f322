/* SPDX-License-Identifier: Apache-2.0 */
/* The symbols that end in _bytes go into the payload's sizes file. */

ENTRY(boot)

SECTIONS
{
    . = load_address;
    code_start = .;
    .kernel_code : {
        KEEP(*(.text.boot))
        */kernel/*.o(.text .text.*)
    }
    .fdt_code : { *libfdt.a:*(.text .text.*) }
    .sodium_code : { *libsodium.a:*(.text .text.*) }
    .measured_code : { */measured/*.o(.text .text.*) }
    .code : { *(.text .text.*) }

    . = ALIGN(4096);
    constants_start = .;
    .kernel_constants : { */kernel/*.o(.rodata .rodata.*) }
    .fdt_constants : { *libfdt.a:*(.rodata .rodata.*) }
    .sodium_constants : { *libsodium.a:*(.rodata .rodata.*) }
    .measured_constants : { */measured/*.o(.rodata .rodata.*) }
    .constants : ALIGN(8) {
        secure_measured_bytes = .;
        QUAD(measured_bytes)
        services_start = .;
        KEEP(*(secure_services))
        services_end = .;
        *(.rodata .rodata.*)
    }

    . = ALIGN(4096);
    data_start = .;
    .kernel_data : { */kernel/*.o(.data .data.*) }
    .measured_data : { */measured/*.o(.data .data.*) }
    .data : { *(.data .data.*) }
    .bss : ALIGN(4096) {
        bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4096);
        bss_end = .;
    }
    .stacks (NOLOAD) : { KEEP(*(.stacks)) }
    /* An unmapped page keeps the last stack from the heap. */
    free_start = . + 4096;

    kernel_bytes = SIZEOF(.kernel_code) + SIZEOF(.kernel_constants) + SIZEOF(.kernel_data);
    libfdt_bytes = SIZEOF(.fdt_code) + SIZEOF(.fdt_constants);
    libsodium_bytes = SIZEOF(.sodium_code) + SIZEOF(.sodium_constants);
    measured_bytes = SIZEOF(.measured_code) + SIZEOF(.measured_constants) + SIZEOF(.measured_data);

    /DISCARD/ : { *(.eh_frame .note .note.* .comment) }
}
