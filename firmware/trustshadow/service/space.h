// SPDX-License-Identifier: Apache-2.0
// A process's page tables, which only the secure world holds, and its memory as seen through them.
// Functions that take no process work on the current one.
#pragma once

#include "pages.h"

// Between the two lies the secure kernel, at its physical addresses.
#define LOW_USER_START 0x10000ull
#define LOW_USER_END 0x8000000ull
#define HIGH_USER_START (1ull << 37)
#define HIGH_USER_END (1ull << 39)

void space_enter(struct process *process);
void space_leave(void);
void space_destroy(struct process *process);

// Gives the current process empty tables, and no regions.
void space_start_afresh(void);
// Shares all pages with `child`. Those that are private are copied when either writes them.
void space_fork(struct process *child);

void space_drop(uint64_t start, uint64_t end);
// Unmaps them, so that the next access is judged anew.
void space_hide(uint64_t start, uint64_t end);
void space_hide_everywhere(const struct page *page);

// The page that is there, or else the one that it makes of zeros.
struct page *space_populate(uint64_t address);
// Takes over the reference.
void space_install(uint64_t address, struct page *page);

// Maps the page for one of PROT_READ, PROT_WRITE and PROT_EXEC, and returns where the byte is until
// the next touch. NULL if the process has no such right there. It may ask Linux for a file's page.
uint8_t *space_touch(uint64_t address, int right);

// user.c. Each returns false at a bad address.
bool user_read(void *to, uint64_t from, size_t size);
bool user_write(uint64_t to, const void *from, size_t size);
bool user_to_data(size_t offset, uint64_t from, size_t size);
bool data_to_user(uint64_t to, size_t offset, size_t size);
// Returns the length, or -errno.
int64_t user_read_text(char *to, uint64_t from, size_t room);

// mappings.c. `file` is the manifest's, for BACKING_MEASURED.
struct mapping {
    uint64_t address, size, offset;
    int rights, placing, descriptor; // `placing` is 0, MAP_FIXED or MAP_FIXED_NOREPLACE
    enum backing backing;
    uint32_t file;
};
int64_t mappings_add(struct mapping wanted);
void mappings_start_break(void);
