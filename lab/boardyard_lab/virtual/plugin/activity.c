/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A QEMU plugin that stamps what each core does with the host's monotonic clock, and holds the
 * cores to the board's clock level.
 *
 * Its argument, fd=N, is shared memory that holds that level, a ring for each core, one for a
 * heartbeat, and one each that is the radio's and the GPU's. ../rings.py creates and reads it, and
 * must agree with the layout here.
 */
#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <time.h>

#include "qemu_plugin_api.h"

#define MAX_CORES 8
#define CACHE_LINE_BYTES 64
#define RING_STAMPS (1u << 19)
#define INSTRUCTIONS_PER_STAMP 4096
#define HEARTBEAT_NS 50000000
#define NS_PER_S 1000000000
#define OTHER_RINGS 3

/*
 * A paced core runs ahead of its stamps' times, and sleeps when it leads by the most. It aims to
 * wake with the least still in hand, since hosts oversleep. After a stall it makes up only so much,
 * and only so fast, or its power would peak at whatever the host's speed is.
 */
#define MOST_LEAD_NS 250000
#define LEAST_LEAD_NS 60000
#define MOST_LAG_NS 4000000
#define MOST_SPEED_PCT 150

#define STATE_ASLEEP 0
#define STATE_FIRST_LEVEL 1

/* The "Loads and Stores" group of A64's top-level encoding. */
#define A64_LOAD_STORE_MASK 0x0a000000u
#define A64_LOAD_STORE 0x08000000u

/*
 * A tally is one word, so that running a block costs one addition and one comparison. The
 * instructions are in its high half; the loads and stores among them are in its low half.
 */
#define TALLY_INSTRUCTION (1u << 16)
#define TALLY_ACCESS 1u
#define TALLY_FULL (INSTRUCTIONS_PER_STAMP * TALLY_INSTRUCTION)

struct stamp {
    int64_t time_ns;
    uint16_t instructions; /* since the stamp before */
    uint16_t accesses;
    uint32_t state; /* from this stamp on */
};

struct ring {
    _Atomic uint64_t written;
    alignas(CACHE_LINE_BYTES) struct stamp stamps[RING_STAMPS];
};

struct shared {
    _Atomic uint32_t clock; /* the level's number in the high half; its MHz, or 0, in the low */
    struct ring rings[];
};

/* Touched only by the core's own thread. */
struct core {
    alignas(CACHE_LINE_BYTES) uint32_t tally;
    uint32_t stamp_at; /* 0 while the core sleeps, so that its first block stamps the resume */
    uint32_t mhz;      /* since the last stamp; 0 if asleep or not paced */
    int64_t due_ns;    /* when the instructions so far would be done */
    int64_t stamped_ns;
};

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static struct shared *shared;
static struct core cores[MAX_CORES];

static int64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
}

static int64_t later(int64_t a_ns, int64_t b_ns)
{
    return a_ns > b_ns ? a_ns : b_ns;
}

static void sleep_until(int64_t time_ns)
{
    struct timespec until = {.tv_sec = time_ns / NS_PER_S, .tv_nsec = time_ns % NS_PER_S};

    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void ring_append(struct ring *ring, int64_t time_ns, uint32_t tally, uint32_t state)
{
    uint64_t written = atomic_load_explicit(&ring->written, memory_order_relaxed);

    ring->stamps[written % RING_STAMPS] = (struct stamp){
        .time_ns = time_ns,
        .instructions = (uint16_t)(tally / TALLY_INSTRUCTION),
        .accesses = (uint16_t)(tally % TALLY_INSTRUCTION),
        .state = state,
    };
    atomic_store_explicit(&ring->written, written + 1, memory_order_release);
}

/* Out of line, so that on_block needs no stack frame. */
__attribute__((noinline)) static void core_stamp(unsigned int vcpu, bool awake, uint32_t next)
{
    struct core *core = &cores[vcpu];
    uint32_t clock = atomic_load_explicit(&shared->clock, memory_order_relaxed);
    uint32_t state = awake ? STATE_FIRST_LEVEL + (clock >> 16) : STATE_ASLEEP;
    int64_t now = now_ns();

    if (core->mhz != 0) {
        int64_t work_ns = core->tally / TALLY_INSTRUCTION * 1000 / core->mhz;

        core->due_ns = later(core->due_ns + work_ns, now - MOST_LAG_NS);
        core->stamped_ns += work_ns * 100 / MOST_SPEED_PCT;
    } else {
        core->due_ns = later(core->stamped_ns, now);
    }
    core->stamped_ns = later(core->stamped_ns, later(core->due_ns, now));
    ring_append(&shared->rings[vcpu], core->stamped_ns, core->tally, state);
    core->tally = next;
    core->stamp_at = awake ? TALLY_FULL : 0;
    core->mhz = awake ? clock & UINT16_MAX : 0;
    /* A core that goes idle holds QEMU's big lock, so it keeps its lead until it resumes. */
    if (awake && core->stamped_ns - now > MOST_LEAD_NS)
        sleep_until(core->stamped_ns - LEAST_LEAD_NS);
}

/*
 * A core has resumed when it runs a block. QEMU's own resume event also fires for housekeeping,
 * such as another core's TLB flush, that would not wake real hardware.
 */
static void on_block(unsigned int vcpu, void *data)
{
    uint32_t block_tally = (uint32_t)(uintptr_t)data;

    if (cores[vcpu].tally < cores[vcpu].stamp_at)
        cores[vcpu].tally += block_tally;
    else
        core_stamp(vcpu, true, block_tally);
}

static void on_idle(qemu_plugin_id_t id, unsigned int vcpu)
{
    (void)id;
    if (cores[vcpu].stamp_at != 0)
        core_stamp(vcpu, false, 0);
}

static bool is_load_or_store(const struct qemu_plugin_insn *insn)
{
    uint32_t word;

    if (qemu_plugin_insn_size(insn) != sizeof(word))
        return false;
    memcpy(&word, qemu_plugin_insn_data(insn), sizeof(word));
    return (word & A64_LOAD_STORE_MASK) == A64_LOAD_STORE;
}

static void on_translation(qemu_plugin_id_t id, struct qemu_plugin_tb *tb)
{
    uintptr_t tally = 0;

    (void)id;
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
        tally += TALLY_INSTRUCTION;
        if (is_load_or_store(qemu_plugin_tb_get_insn(tb, i)))
            tally += TALLY_ACCESS;
    }
    qemu_plugin_register_vcpu_tb_exec_cb(tb, on_block, QEMU_PLUGIN_CB_NO_REGS, (void *)tally);
}

/* Without this, an emulator that is frozen while its cores sleep would pass for an idle board. */
static void *heartbeat_run(void *ring)
{
    for (;;) {
        ring_append(ring, now_ns(), 0, STATE_FIRST_LEVEL);
        nanosleep(&(struct timespec){.tv_nsec = HEARTBEAT_NS}, NULL);
    }
    return NULL;
}

static int heartbeat_start(struct ring *ring)
{
    pthread_t thread;
    sigset_t all, before;

    /* QEMU expects its signals on threads of its own. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&thread, NULL, heartbeat_run, ring);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int refuse(const char *reason)
{
    fprintf(stderr, "activity plugin: %s\n", reason);
    return -1;
}

int qemu_plugin_install(qemu_plugin_id_t id, const struct qemu_info_t *info, int argc, char **argv)
{
    int fd;
    struct stat file;

    (void)info;
    if (argc != 1 || sscanf(argv[0], "fd=%d", &fd) != 1 || fstat(fd, &file) != 0)
        return refuse("give it fd=N, the shared memory for its rings");

    size_t bytes = (size_t)file.st_size;
    size_t count = bytes / sizeof(struct ring);
    if (bytes % sizeof(struct ring) != sizeof(struct shared) || count <= OTHER_RINGS ||
        count > MAX_CORES + OTHER_RINGS)
        return refuse("the shared memory is not the clock, one ring a core and three more");

    shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (shared == MAP_FAILED)
        return refuse("cannot map the shared memory");
    if (heartbeat_start(&shared->rings[count - OTHER_RINGS]) != 0)
        return refuse("cannot start the heartbeat");

    /* The cores' threads inherit this. */
    prctl(PR_SET_TIMERSLACK, 1UL);
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_vcpu_idle_cb(id, on_idle);
    return 0;
}
