// SPDX-License-Identifier: Apache-2.0
// A Linux process, through /dev/gpurip.
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <gpurip/device.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "tool.h"

#define US_PER_S 1000000

static int device = -1;
static struct {
    void *start;
    size_t size;
} regions[] = {
    [GPURIP_HUB] = {.size = 0x4000},
    [GPURIP_CORE] = {.size = 0x4000},
    [GPURIP_BRIDGE] = {.size = 0x1000},
    [GPURIP_MEMORY] = {0},
};

static atomic_bool is_preempted;
static timer_t timer;

static const char *map_regions(size_t size, struct port_memory *memory)
{
    uint64_t size_then_address = size;

    if (ioctl(device, GPURIP_ALLOCATE, &size_then_address))
        return "Linux has not so much contiguous memory for the GPU. Boot it with a larger cma=.";
    regions[GPURIP_MEMORY].size = size;
    for (int i = 0; i <= GPURIP_MEMORY; i++) {
        void *start = mmap(NULL, regions[i].size, PROT_READ | PROT_WRITE, MAP_SHARED, device,
                           (off_t)i * getpagesize());

        if (start == MAP_FAILED)
            return "The GPU cannot be mapped.";
        regions[i].start = start;
    }
    *memory = (struct port_memory){regions[GPURIP_MEMORY].start, size_then_address};
    return NULL;
}

const char *device_open(void)
{
    device = open("/dev/gpurip", O_RDWR | O_CLOEXEC);
    if (device < 0 && errno == EBUSY)
        return "There is no free GPU. End any other replay, and run: modprobe -r v3d";
    return device < 0 ? "/dev/gpurip cannot be opened. It needs root, and its module." : NULL;
}

void device_close(void)
{
    close(device);
    device = -1;
}

const char *port_acquire(size_t size, struct port_memory *memory)
{
    const char *trouble = device_open();

    if (trouble)
        return trouble;
    trouble = map_regions(size, memory);
    if (trouble)
        port_release();
    return trouble;
}

void port_release(void)
{
    for (int i = 0; i <= GPURIP_MEMORY; i++) {
        if (regions[i].start)
            munmap(regions[i].start, regions[i].size);
        regions[i].start = NULL;
    }
    device_close();
}

uint32_t port_read(enum port_bank bank, uint32_t offset)
{
    uint32_t value = ((volatile uint32_t *)regions[bank].start)[offset / sizeof(value)];

    __asm__ volatile("dmb oshld" ::: "memory");
    return value;
}

void port_write(enum port_bank bank, uint32_t offset, uint32_t value)
{
    __asm__ volatile("dmb osh" ::: "memory");
    ((volatile uint32_t *)regions[bank].start)[offset / sizeof(value)] = value;
}

uint64_t port_now_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * US_PER_S + now.tv_nsec / 1000;
}

static struct timespec timespec_of(uint64_t time_us)
{
    return (struct timespec){time_us / US_PER_S, time_us % US_PER_S * 1000};
}

// The signal is let in only by the wait itself, or it could come just before and not end it.
static bool await_readable(int descriptor, uint64_t deadline_us)
{
    struct pollfd watched = {.fd = descriptor, .events = POLLIN};
    uint64_t now_us = port_now_us();
    sigset_t preemption, usual;
    struct timespec left;
    int ready;

    sigemptyset(&preemption);
    sigaddset(&preemption, SIGUSR1);
    sigprocmask(SIG_BLOCK, &preemption, &usual);
    left = timespec_of(is_preempted || now_us > deadline_us ? 0 : deadline_us - now_us);
    ready = ppoll(&watched, 1, &left, &usual);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return ready > 0;
}

bool port_await_interrupt(uint64_t deadline_us)
{
    return !ioctl(device, GPURIP_ARM) && await_readable(device, deadline_us);
}

void port_sleep(uint64_t deadline_us)
{
    await_readable(-1, deadline_us);
}

static void on_signal(int number)
{
    (void)number;
    is_preempted = true;
}

void listen_for_preemptions(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};

    if (sigaction(SIGUSR1, &action, NULL) || timer_create(CLOCK_MONOTONIC, &event, &timer))
        err(RUN_FAILED, "cannot listen for SIGUSR1");
}

bool port_take_preemption(void)
{
    return is_preempted && atomic_exchange(&is_preempted, false);
}

void port_preempt_at(uint64_t time_us)
{
    struct itimerspec setting = {.it_value = timespec_of(time_us == PORT_NEVER ? 0 : time_us)};

    timer_settime(timer, TIMER_ABSTIME, &setting, NULL);
}

void *port_alloc(size_t size)
{
    return malloc(size);
}

void port_free(void *memory)
{
    free(memory);
}

// Unlike getrusage's, this peak leaves out what the process was before its exec.
uint64_t port_peak_cpu_bytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    uint64_t kib = 0;
    char line[256];

    while (status && fgets(line, sizeof(line), status))
        sscanf(line, "VmHWM: %lu", &kib);
    if (status)
        fclose(status);
    return kib << 10;
}
