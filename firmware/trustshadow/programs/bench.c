// SPDX-License-Identifier: Apache-2.0
// `shadow-bench TEST COUNT [FILE]` does one operation so many times. It prints 0 before and the
// nanoseconds after, and each time waits for a byte.
// The first ten follow the paper's choice from LMbench, and the rest write FILE in 4 KiB blocks.
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096
#define MAPPED_BYTES (64 << 20)
#define TOUCHED_EVERY (1 << 20)
#define SELECTED 200
#define FILE_BLOCKS 256
#define MUST(claim) ((claim) ? (void)0 : err(1, "%s", #claim))

static char **arguments, *pages, block[PAGE];
static long count;
static int file, there[2], back[2];
static fd_set descriptors;
static int last_descriptor;
static volatile long signals;

static char *map(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);

    MUST(memory != MAP_FAILED);
    return memory;
}

static void on_signal(int number)
{
    signals += number == SIGUSR1;
}

static void null_call(long i)
{
    (void)i;
    getppid();
}

static void open_close(long i)
{
    (void)i;
    MUST(!close(open("/etc/passwd", O_RDONLY)));
}

static void prepare_pages(void)
{
    MUST(arguments[3] && (file = open(arguments[3], O_RDWR | O_CREAT, 0600)) >= 0);
    MUST(!unlink(arguments[3]) && !ftruncate(file, MAPPED_BYTES + count * PAGE));
    pages = map((count + 1) * PAGE);
}

static void map_64m(long i)
{
    volatile char *memory = map(MAPPED_BYTES);

    (void)i;
    for (size_t at = 0; at < MAPPED_BYTES; at += TOUCHED_EVERY)
        memory[at];
    MUST(!munmap((void *)memory, MAPPED_BYTES));
}

static void page_fault(long i)
{
    ((volatile char *)pages)[i * PAGE];
}

static void install_handler(long i)
{
    (void)i;
    MUST(!sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL));
}

static void prepare_signals(void)
{
    install_handler(0);
    file = getpid();
}

static void deliver_signal(long i)
{
    MUST(!kill(file, SIGUSR1) && signals == i + 1);
}

static void await(pid_t child)
{
    int status;

    MUST(waitpid(child, &status, 0) == child && !status);
}

static void fork_exit(long i)
{
    pid_t child = fork();

    (void)i;
    if (!child)
        _exit(0);
    await(child);
}

static void fork_exec(long i)
{
    pid_t child = fork();

    (void)i;
    if (!child)
        _exit(execl("/proc/self/exe", arguments[0], "nothing", NULL));
    await(child);
}

static void prepare_descriptors(void)
{
    MUST((file = open("/dev/null", O_WRONLY)) >= 0);
    for (int i = 0; i < SELECTED; i++) {
        MUST((last_descriptor = dup(file)) >= 0);
        FD_SET(last_descriptor, &descriptors);
    }
}

static void select_200(long i)
{
    fd_set ready = descriptors;

    (void)i;
    MUST(select(last_descriptor + 1, NULL, &ready, NULL, &(struct timeval){0}) == SELECTED);
}

static void prepare_partner(void)
{
    char byte;

    MUST(!pipe(there) && !pipe(back));
    if (fork())
        return;
    close(there[1]);
    while (read(there[0], &byte, 1) == 1)
        MUST(write(back[1], &byte, 1) == 1);
    _exit(0);
}

// Every other one is the partner's.
static void switch_context(long i)
{
    char byte = 0;

    if (i % 2)
        MUST(write(there[1], &byte, 1) == 1 && read(back[0], &byte, 1) == 1);
}

static void write_at(long number)
{
    MUST(pwrite(file, block, PAGE, number * PAGE) == PAGE);
}

static void prepare_file(void)
{
    MUST(arguments[3] && (file = open(arguments[3], O_RDWR | O_CREAT, 0600)) >= 0);
    for (long number = lseek(file, 0, SEEK_END) / PAGE; number < FILE_BLOCKS; number++)
        write_at(number);
    MUST(!fsync(file));
}

static void write_in_order(long i)
{
    write_at(i % FILE_BLOCKS);
}

static void write_at_random(long i)
{
    (void)i;
    write_at(random() % FILE_BLOCKS);
}

static void sync_in_order(long i)
{
    write_in_order(i);
    MUST(!fsync(file));
}

static void sync_at_random(long i)
{
    write_at_random(i);
    MUST(!fsync(file));
}

static const struct test {
    const char *name;
    void (*operation)(long i), (*prepare)(void);
} tests[] = {
    {"null-call", null_call, NULL},
    {"open-close", open_close, NULL},
    {"mmap", map_64m, prepare_pages},
    {"page-fault", page_fault, prepare_pages},
    {"signal-install", install_handler, NULL},
    {"signal-delivery", deliver_signal, prepare_signals},
    {"fork-exit", fork_exit, NULL},
    {"fork-exec", fork_exec, NULL},
    {"select", select_200, prepare_descriptors},
    {"context-switch", switch_context, prepare_partner},
    {"sequential-write", write_in_order, prepare_file},
    {"random-write", write_at_random, prepare_file},
    {"sequential-sync", sync_in_order, prepare_file},
    {"random-sync", sync_at_random, prepare_file},
};

static long long now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ll + now.tv_nsec;
}

// Whoever counts its instructions does so between the two.
static void say_and_wait(long long number)
{
    char byte;

    dprintf(STDOUT_FILENO, "%lld\n", number);
    MUST(read(STDIN_FILENO, &byte, 1) >= 0);
}

int main(int argument_count, char **given)
{
    arguments = given;
    if (argument_count == 2 && !strcmp(given[1], "nothing"))
        return 0;
    for (size_t i = 0; argument_count > 2 && i < sizeof(tests) / sizeof(*tests); i++) {
        long long start_ns;

        if (strcmp(given[1], tests[i].name))
            continue;
        count = atol(given[2]);
        if (tests[i].prepare)
            tests[i].prepare();
        say_and_wait(0);
        start_ns = now_ns();
        for (long done = 0; done < count; done++)
            tests[i].operation(done);
        say_and_wait(now_ns() - start_ns);
        return 0;
    }
    errx(2, "usage: shadow-bench TEST COUNT [FILE]");
}
