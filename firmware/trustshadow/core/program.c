// SPDX-License-Identifier: Apache-2.0
#include "program.h"

#include <elf.h>
#include <string.h>
#include <sys/mman.h>

#define LARGEST_SPAN (1ull << 38)

static bool add_segment(struct program *program, const Elf64_Phdr *header, uint64_t file_bytes)
{
    if (program->segment_count == MAX_SEGMENTS || header->p_vaddr >= LARGEST_SPAN ||
        !header->p_memsz || header->p_memsz >= LARGEST_SPAN || header->p_filesz > header->p_memsz ||
        header->p_offset > file_bytes || header->p_filesz > file_bytes - header->p_offset ||
        (header->p_vaddr - header->p_offset) % PROGRAM_PAGE || header->p_vaddr < program->end)
        return false;
    if (!program->segment_count)
        program->start = page_down(header->p_vaddr);
    program->end = page_up(header->p_vaddr + header->p_memsz);
    program->segments[program->segment_count++] = (struct segment){
        header->p_vaddr,
        header->p_offset,
        header->p_filesz,
        header->p_memsz,
        (header->p_flags & PF_R ? PROT_READ : 0) | (header->p_flags & PF_W ? PROT_WRITE : 0) |
            (header->p_flags & PF_X ? PROT_EXEC : 0),
    };
    return true;
}

static bool take_interpreter(struct program *program, const Elf64_Phdr *header, const uint8_t *page)
{
    if (header->p_filesz >= sizeof(program->interpreter) ||
        header->p_offset > PROGRAM_PAGE - header->p_filesz)
        return false;
    memcpy(program->interpreter, page + header->p_offset, header->p_filesz);
    return program->interpreter[0] == '/';
}

bool program_read(struct program *program, const uint8_t page[PROGRAM_PAGE], uint64_t file_bytes)
{
    Elf64_Ehdr file;

    memcpy(&file, page, sizeof(file));
    if (memcmp(file.e_ident, ELFMAG "\2\1", SELFMAG + 2) || file.e_machine != EM_AARCH64 ||
        (file.e_type != ET_EXEC && file.e_type != ET_DYN) ||
        file.e_phentsize != sizeof(Elf64_Phdr) || file.e_phoff > PROGRAM_PAGE ||
        file.e_phnum * sizeof(Elf64_Phdr) > PROGRAM_PAGE - file.e_phoff)
        return false;
    *program = (struct program){
        .is_movable = file.e_type == ET_DYN, .entry = file.e_entry, .header_count = file.e_phnum};
    for (unsigned i = 0; i < file.e_phnum; i++) {
        Elf64_Phdr header;

        memcpy(&header, page + file.e_phoff + i * sizeof(header), sizeof(header));
        if ((header.p_type == PT_LOAD && !add_segment(program, &header, file_bytes)) ||
            (header.p_type == PT_INTERP && !take_interpreter(program, &header, page)))
            return false;
    }
    program->headers_address =
        program->segments[0].address - program->segments[0].offset + file.e_phoff;
    return program->segment_count;
}
