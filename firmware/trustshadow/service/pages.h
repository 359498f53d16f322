// SPDX-License-Identifier: Apache-2.0
// A shielded program's pages. A public one lies in secure RAM. So does a private one, unless memory
// is encrypted: then it is clear only within the window, and otherwise sealed in Linux's RAM.
#pragma once

#include "shadow.h"

// As in the paper, of the 64 that its chip has.
#define WINDOW_PAGES 48

enum page_kind { PAGE_PUBLIC, PAGE_PRIVATE, PAGE_ENCRYPTED };

struct page {
    union {
        uint8_t *frame; // NULL while it is sealed
        struct page *next_free;
    };
    uint32_t references;
    uint8_t kind;
    bool is_dirty; // The frame is newer than what is sealed

    uint64_t address;    // The same in every process that has it
    uint64_t generation; // 0 until it is first sealed
    uint32_t slot;
    uint8_t tag[16];
};

// Zeroed, and as many pages long and aligned as asked: one or two.
void *frames_take(unsigned count);
void frames_give(void *frames, unsigned count);

// Of zeros, and with one reference. Without room, the process ends.
struct page *page_create(enum page_kind kind, uint64_t address);
void page_release(struct page *page);

// Its frame, until the next call of this. A page that fails its check ends the process.
uint8_t *page_open(struct page *page, bool to_write);

// One more page of the on-chip RAM, for a moment's use: it does not last across a request.
extern uint8_t scratch_page[SHADOW_PAGE];

secure_result pages_borrow_zone(const struct secure_param *addresses);
bool pages_can_encrypt(void);
