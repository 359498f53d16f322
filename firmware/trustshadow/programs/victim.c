// SPDX-License-Identifier: Apache-2.0
// Writes its memory and a file twice, and then relies on them and on a few of Linux's answers.
#include "victim.h"

#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE 4096

static volatile sig_atomic_t has_signal;

static void on_signal(int number)
{
    has_signal = number;
}

static void *map(size_t pages)
{
    return mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static bool write_file(int byte)
{
    char block[PAGE];
    int file = open(VICTIM_FILE, O_WRONLY | O_CREAT, 0600), written = 0;

    for (int i = 0; i < VICTIM_BLOCKS; i++)
        written += write(file, memset(block, byte, PAGE), PAGE);
    return !close(file) && written == VICTIM_BLOCKS * PAGE;
}

static bool holds(const char *bytes, size_t size, int byte)
{
    return bytes[0] == byte && !memcmp(bytes, bytes + 1, size - 1);
}

static bool file_holds(const char *path, int byte)
{
    char block[PAGE];
    int file = open(path, O_RDONLY), right = 0;

    for (int i = 0; i < VICTIM_BLOCKS; i++)
        right += read(file, block, PAGE) == PAGE && holds(block, PAGE, byte);
    return !close(file) && right == VICTIM_BLOCKS;
}

int main(void)
{
    const size_t size = VICTIM_PAGES * PAGE, share = size / (VICTIM_STAGES - 1);
    char *data = memset(map(VICTIM_PAGES), 1, size);
    bool is_right = write_file(1);

    signal(SIGUSR1, on_signal);
    for (int stage = 0; stage < VICTIM_STAGES - 1; stage++) {
        syscall(VICTIM_MARK);
        memset(data + stage * share, 2, share);
    }
    is_right &= write_file(2);
    syscall(VICTIM_MARK);

    memset(map(1), 3, PAGE);
    memset(sbrk(PAGE), 4, PAGE);
    raise(SIGUSR1);
    is_right &= has_signal && file_holds("/dev/zero", 0) && file_holds(VICTIM_FILE, 2) &&
                holds(data, size, 2);
    puts(is_right ? "intact" : "corrupt");
    return !is_right;
}
