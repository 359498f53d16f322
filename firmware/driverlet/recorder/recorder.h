// SPDX-License-Identifier: GPL-2.0
// Notes what unmodified drivers do: their register accesses, their interrupts, and the memory that
// they hand to a device. It knows no device, and takes memory as handed over when its bus address
// is written to a register, or lies in memory that is handed over.
#pragma once

#include <linux/dma-direction.h>
#include <linux/spinlock.h>
#include <linux/types.h>

#define PAYLOAD_BYTES (1 << 20)

enum note_kind {
    NOTE_BEGIN = 1,
    NOTE_END,
    NOTE_READ,        // address is physical
    NOTE_WRITE,       // likewise
    NOTE_INTERRUPT,   // value is the controller's own number for it
    NOTE_REGION,      // address is a bus address; value is its offset in the payload, or -1
    NOTE_RELEASE,     // of the region at address
    NOTE_TO_DEVICE,   // a word of a region, at its bus address
    NOTE_FROM_DEVICE, // likewise
};

struct note {
    u64 time_ns, address, value;
    u32 size;
    u32 kind;
    u32 sites[2]; // the low halves of the driver's return address, and of its caller's
};

// Held for all that ends in _no_lock.
extern raw_spinlock_t recorder_lock;
extern bool recording;

int notes_init(void);
void notes_exit(void);
// Returns it, for the caller to fill in further. A full log gives a spare, and is then refused.
struct note *note_no_lock(enum note_kind kind, u64 address, u64 value, u32 size);
extern const struct file_operations notes_operations;

int probes_init(void);
void probes_exit(void);
int probes_watch_no_lock(phys_addr_t base, u64 size);

// Memory that a device may use. `cpu` is where the CPU sees it.
void region_add_no_lock(dma_addr_t bus, void *cpu, size_t size, enum dma_data_direction direction,
                        bool coherent);
void region_remove_no_lock(dma_addr_t bus, bool coherent);
// A recording starts with nothing handed over.
void regions_begin_no_lock(void);
// Notes the region that `value` points into, if any, and those that it points to in turn.
void regions_hand_over_no_lock(u64 value);
// Notes the coherent regions that have changed since they were handed over.
void regions_look_no_lock(void);

extern u32 *payload;
