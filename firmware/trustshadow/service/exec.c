// SPDX-License-Identifier: Apache-2.0
// Loading a program, as Linux would. Its headers, like all of it, come through the manifest's
// check.
#include <asm/unistd.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <secure/memory.h>
#include <sodium/randombytes.h>
#include <string.h>
#include <sys/mman.h>

#include "application.h"
#include "calls.h"
#include "files.h"
#include "program.h"
#include "space.h"

#define STACK_BYTES (8u << 20)
#define STRINGS_BYTES (128u << 10)
#define HAS_FP_AND_SIMD 3
#define CANNOT_RUN_STATUS 126

// In `exec_strings`: the arguments, and then the environment.
struct strings {
    struct shadow_arguments counts;
    size_t bytes;
};

struct binary {
    struct program program;
    uint32_t file;
    uint64_t bias;
};

static int64_t open_binary(const char *path, enum name_kind kind, struct binary *binary)
{
    struct application *application = current->process->application;
    const struct manifest_name *name = manifest_find(&application->manifest, kind, path);
    int64_t descriptor =
        CALL(__NR_openat, AT_FDCWD, data_put(0, path, strlen(path) + 1), O_CLOEXEC);
    uint32_t size = name ? application->manifest.files[name->file].size : 0;

    if (is_error(descriptor))
        return descriptor;
    if (size && program_read(&binary->program,
                             application_read(application, name->file, 0, descriptor), size)) {
        binary->file = name->file;
        return descriptor;
    }
    CALL(__NR_close, descriptor);
    if (!name)
        say("%s is not in the manifest", path);
    return name ? -ENOEXEC : -EACCES;
}

static uint64_t must_map(struct mapping wanted)
{
    int64_t at = mappings_add(wanted);

    if (is_error(at))
        fail("loading");
    return at;
}

static void load_segment(const struct binary *binary, const struct segment *segment, int descriptor)
{
    uint64_t start = binary->bias + segment->address, file_end = start + segment->file_bytes;
    uint64_t zeros_start = segment->file_bytes ? page_up(file_end) : page_down(start);
    uint64_t end = page_up(start + segment->memory_bytes);
    uint8_t *tail;

    if (segment->file_bytes)
        must_map((struct mapping){page_down(start), zeros_start - page_down(start),
                                  page_down(segment->offset), segment->rights, MAP_FIXED,
                                  descriptor, BACKING_MEASURED, binary->file});
    if (segment->memory_bytes > segment->file_bytes && zeros_start > file_end &&
        (tail = space_touch(file_end, PROT_WRITE)))
        memset(tail, 0, zeros_start - file_end);
    if (end > zeros_start)
        must_map((struct mapping){.address = zeros_start,
                                  .size = end - zeros_start,
                                  .rights = segment->rights & ~PROT_EXEC,
                                  .placing = MAP_FIXED});
}

static void load(const char *path, enum name_kind kind, struct binary *binary)
{
    const struct program *program = &binary->program;
    int64_t descriptor = open_binary(path, kind, binary);

    if (is_error(descriptor))
        fail("loading");
    binary->bias =
        must_map((struct mapping){.address = program->start,
                                  .size = program->end - program->start,
                                  .placing = program->is_movable ? 0 : MAP_FIXED_NOREPLACE}) -
        program->start;
    for (unsigned i = 0; i < program->segment_count; i++)
        load_segment(binary, &program->segments[i], descriptor);
    CALL(__NR_close, descriptor);
}

static void put_word(uint64_t *at, uint64_t word)
{
    user_write(*at, &word, sizeof(word));
    *at += sizeof(word);
}

static uint64_t build_stack(const struct strings *strings, const struct binary *program,
                            uint64_t loader_at)
{
    uint64_t top =
        must_map((struct mapping){.size = STACK_BYTES, .rights = PROT_READ | PROT_WRITE}) +
        STACK_BYTES;
    uint8_t random[16];
    uint64_t random_at = top - sizeof(random), text_at = random_at - strings->bytes;
    const uint64_t facts[][2] = {
        {AT_PHDR, program->bias + program->program.headers_address},
        {AT_PHENT, sizeof(Elf64_Phdr)},
        {AT_PHNUM, program->program.header_count},
        {AT_ENTRY, program->bias + program->program.entry},
        {AT_BASE, loader_at},
        {AT_PAGESZ, SHADOW_PAGE},
        {AT_HWCAP, HAS_FP_AND_SIMD},
        {AT_CLKTCK, 100},
        {AT_SECURE, 0},
        {AT_RANDOM, random_at},
        {AT_NULL, 0},
    };
    uint32_t counts[] = {strings->counts.argument_count, strings->counts.variable_count};
    uint64_t sp = (text_at - sizeof(facts) - 8 * (counts[0] + counts[1] + 3)) & ~15ull, at = sp;
    const char *text = current->exec_strings;

    randombytes_buf(random, sizeof(random));
    user_write(random_at, random, sizeof(random));
    user_write(text_at, text, strings->bytes);
    put_word(&at, counts[0]);
    for (unsigned list = 0; list < 2; list++) {
        for (; counts[list]; counts[list]--, text += strlen(text) + 1)
            put_word(&at, text_at + (text - current->exec_strings));
        put_word(&at, 0);
    }
    user_write(at, facts, sizeof(facts));
    return sp;
}

static void drop_strings(void)
{
    secure_free(current->exec_strings);
    current->exec_strings = NULL;
}

static void start_program(const char *path, const struct strings *strings)
{
    struct binary program, loader = {0};
    const struct binary *first = &program;

    memmove(current->process->program, path, strlen(path) + 1);
    space_start_afresh();
    signals_start_afresh();
    mappings_start_break();
    load(path, NAME_PROGRAM, &program);
    if (*program.program.interpreter) {
        load(program.program.interpreter, NAME_LIBRARY, &loader);
        first = &loader;
    }
    current->registers = (struct registers){.sp = build_stack(strings, &program, loader.bias),
                                            .pc = first->bias + first->program.entry};
    current->clear_id_at = 0;
    current->vectors = (struct vectors){0};
    vectors_load(&current->vectors);
    drop_strings();
}

static int64_t check_runnable(const char *path)
{
    struct binary binary;
    int64_t descriptor = open_binary(path, NAME_PROGRAM, &binary);

    if (is_error(descriptor))
        return descriptor;
    CALL(__NR_close, descriptor);
    return 0;
}

static int64_t take_list(uint64_t list, struct strings *strings, uint32_t *count)
{
    for (uint64_t pointer; list; list += sizeof(pointer), ++*count) {
        int64_t length;

        if (!user_read(&pointer, list, sizeof(pointer)))
            return -EFAULT;
        if (!pointer)
            break;
        length = user_read_text(current->exec_strings + strings->bytes, pointer,
                                STRINGS_BYTES - strings->bytes);
        if (length < 0)
            return length == -EFAULT ? length : -E2BIG;
        strings->bytes += length + 1;
    }
    return 0;
}

int64_t call_execve(const uint64_t *x)
{
    char given[PATH_BYTES], path[PATH_BYTES];
    struct strings strings = {0};
    int64_t error = files_resolve(AT_FDCWD, x[0], given, path);

    if (!error && !strcmp(path, "/proc/self/exe")) // To Linux, that is the proxy
        memcpy(path, current->process->program, sizeof(path));
    if (error || (error = check_runnable(path)))
        return error;
    current->exec_strings = allocate(STRINGS_BYTES);
    error = take_list(x[1], &strings, &strings.counts.argument_count)
                ?: take_list(x[2], &strings, &strings.counts.variable_count) ?: ASK(REQUEST_EXEC, 0);
    if (error) {
        drop_strings();
        return is_error(error) ? error : -EIO;
    }
    threads_end_others();
    files_close_for_exec();
    start_program(path, &strings);
    return 0;
}

static size_t skip_strings(const char *text, size_t size, size_t at, uint64_t count)
{
    for (; count; count--) {
        at += strnlen(text + at, size - at) + 1;
        if (at > size)
            fail("arguments");
    }
    return at;
}

// Linux gives the folder, the program, its arguments and its environment. A manifest may fix all
// four.
static void take_first_strings(struct strings *strings, char path[PATH_BYTES])
{
    const struct manifest *manifest = &current->process->application->manifest;
    uint64_t size = ASK(REQUEST_ARGUMENTS, 0);
    char *text = current->exec_strings = allocate(STRINGS_BYTES);
    size_t program_at, first, past;

    if (size > STRINGS_BYTES)
        fail("arguments");
    data_get(&strings->counts, 0, sizeof(strings->counts));
    data_get(text, sizeof(strings->counts), size);
    program_at = skip_strings(text, size, 0, 1);
    first = skip_strings(text, size, program_at, 1);
    past = skip_strings(text, size, first, strings->counts.argument_count);
    if (manifest->header->flags & MANIFEST_FIXES_ARGUMENTS) {
        if (past != manifest->header->argument_bytes || memcmp(text, manifest->arguments, past))
            fail("arguments");
        strings->counts.variable_count = 0;
    }
    strings->bytes = skip_strings(text, size, past, strings->counts.variable_count) - first;
    for (size_t at = past; at < first + strings->bytes; at += strlen(text + at) + 1)
        if (!strncmp(text + at, "LD_", 3) || !strncmp(text + at, "GLIBC_", 6))
            text[at] = '_'; // Linux must not steer the loader
    if (!path_resolve(current->process->folder, "/", text) ||
        !path_resolve(path, current->process->folder, text + program_at))
        fail("arguments");
    memmove(text, text + first, strings->bytes);
}

void exec_first_program(void)
{
    char path[PATH_BYTES];
    struct strings strings;
    int64_t error;

    take_first_strings(&strings, path);
    if ((error = check_runnable(path))) {
        say("cannot run %s: error %d", path, (int)-error);
        process_end(CANNOT_RUN_STATUS);
    }
    start_program(path, &strings);
    thread_run_program();
}
