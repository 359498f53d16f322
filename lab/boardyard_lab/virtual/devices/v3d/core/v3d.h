/* SPDX-License-Identifier: Apache-2.0 */
/*
 * A V3D 4.2 GPU as a state machine, with no threads, clocks or system calls of its own. Jobs move
 * only within v3d_run, so a reset or a release between two calls takes effect at once.
 */
#ifndef V3D_H
#define V3D_H

#include <stdio.h>

#include "compute.h"
#include "control_list.h"
#include "faults.h"
#include "mmu.h"
#include "registers.h"
#include "tiles.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the board's words are copied as they are");

#define REGISTER(gpu, offset) ((gpu)->registers[(offset) / 4])

struct ram {
    uint8_t *bytes;
    uint64_t base, size;
};

enum queue_name { QUEUE_BIN = LIST_BIN, QUEUE_RENDER = LIST_RENDER, QUEUE_COMPUTE, QUEUES };

struct queue {
    enum { QUEUE_IDLE, QUEUE_RUNNING, QUEUE_HUNG } state;
    bool has_next; /* a job waits in its registers */
};

/* A cycle is a QPU instruction, a packet, or 16 pixels. An access is of up to 64 bytes. */
struct work {
    uint32_t cycles, accesses;
};

/* Since power-on. */
struct counts {
    uint64_t register_accesses, compute_jobs, instructions, mmu_faults, faults_fired;
    uint64_t resets, resets_in_mid_job;
    uint64_t writes_digest; /* of offsets and values in their order, since it was last cleared */
};

/* Start from zeros, set the first three, and call v3d_reset. */
struct v3d {
    struct ram ram, secure_ram;
    FILE *log; /* or NULL */
    unsigned int lines_logged;
    bool claimed;
    bool claimed_in_mid_job; /* and not reset since */
    struct queue queues[QUEUES];
    enum queue_name turn; /* whose job v3d_run is running */
    struct work work;
    struct counts counts;
    struct faults faults;
    uint32_t registers[REGISTERS_END / 4];
    struct mmu mmu;
    struct control_list lists[2];
    struct tiles tiles;
    struct compute compute;
};

/* Drops every job and interrupt, and wipes every register. */
void v3d_reset(struct v3d *gpu);

/* `offset` must be a multiple of 4, and below REGISTERS_END. */
uint32_t v3d_read(struct v3d *gpu, uint32_t offset);
void v3d_write(struct v3d *gpu, uint32_t offset, uint32_t value);

/*
 * Secure RAM is in reach only while it is claimed. The secure world cannot stop the normal world's
 * jobs for good before it has the registers, so a claim in mid-job gives no reach until a reset.
 */
void v3d_claim(struct v3d *gpu, bool claimed);

/* The level of the one line that the hub and the core share. */
bool v3d_interrupt(const struct v3d *gpu);

unsigned int v3d_queues_running(const struct v3d *gpu);
bool v3d_any_queue_hung(const struct v3d *gpu);

/* Gives each running queue a turn of about `cycles`, and returns what they did. */
struct work v3d_run(struct v3d *gpu, unsigned int cycles);

/* The rest is for the GPU's own parts. */

void v3d_reset_by_driver(struct v3d *gpu);
void v3d_submit(struct v3d *gpu, enum queue_name name);
__attribute__((format(printf, 2, 3))) void v3d_log(struct v3d *gpu, const char *format, ...);

/* Stops the queue whose turn it is until the next reset, and logs why. */
__attribute__((format(printf, 2, 3), cold)) void v3d_hang(struct v3d *gpu, const char *format, ...);

static inline bool v3d_has_hung(const struct v3d *gpu)
{
    return gpu->queues[gpu->turn].state == QUEUE_HUNG;
}

/* The start of the page that holds a GPU address. Whatever goes wrong, it is a page to use. */
static inline uint8_t *mmu_page(struct v3d *gpu, uint32_t address, enum mmu_access access,
                                enum mmu_client client)
{
    const struct tlb_entry *entry = &gpu->mmu.tlb[address / PAGE_BYTES % TLB_ENTRIES];

    if (__builtin_expect(entry->tags[access] == address / PAGE_BYTES + 1, true))
        return entry->page;
    return mmu_walk(gpu, address, access, client);
}

#endif
