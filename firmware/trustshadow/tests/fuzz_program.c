// SPDX-License-Identifier: Apache-2.0
// What is accepted has segments in order, apart, and within the file.
#include <assert.h>
#include <elf.h>
#include <string.h>

#include "program.h"

#define FILE_BYTES 100000

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const Elf64_Ehdr sound = {.e_ident = ELFMAG "\2\1",
                                     .e_type = ET_DYN,
                                     .e_machine = EM_AARCH64,
                                     .e_phoff = sizeof(Elf64_Ehdr),
                                     .e_phentsize = sizeof(Elf64_Phdr),
                                     .e_phnum = 3};
    uint8_t page[PROGRAM_PAGE] = {0};
    struct program program;
    uint64_t end = 0;

    memcpy(page, &sound, sizeof(sound));
    for (size_t i = 0; i < size; i++)
        page[i] ^= data[i];
    if (!program_read(&program, page, FILE_BYTES))
        return 0;
    assert(strlen(program.interpreter) < sizeof(program.interpreter));
    for (const struct segment *each = program.segments;
         each < program.segments + program.segment_count; each++) {
        assert(page_down(each->address) >= end && each->address >= program.start);
        assert(each->offset + each->file_bytes <= FILE_BYTES);
        end = page_up(each->address + each->memory_bytes);
    }
    assert(end == program.end);
    return 0;
}
