// SPDX-License-Identifier: Apache-2.0
#include "pages.h"

#include <secure/random.h>
#include <sodium/crypto_aead_chacha20poly1305.h>
#include <string.h>

#include "board.h"
#include "space.h"

#define BLOCK_SLOTS (SHADOW_ZONE_BLOCK_BYTES / SHADOW_PAGE)

// These stand for on-chip RAM.
static _Alignas(SHADOW_PAGE) uint8_t window[WINDOW_PAGES][SHADOW_PAGE];
_Alignas(SHADOW_PAGE) uint8_t scratch_page[SHADOW_PAGE];
static uint8_t memory_key[crypto_aead_chacha20poly1305_ietf_KEYBYTES];

static struct page *in_window[WINDOW_PAGES];
static unsigned oldest;
static uint64_t last_generation;

static uint64_t blocks[SHADOW_MAX_ZONE_BLOCKS],
    slots_in_use[SHADOW_MAX_ZONE_BLOCKS * BLOCK_SLOTS / 64];
static size_t block_count, lowest_free_word;
static struct page *free_pages;

// Blocks that overlap, or that Linux goes on using, only make checks fail.
secure_result pages_borrow_zone(const struct secure_param *addresses)
{
    size_t count = addresses->size / sizeof(*blocks);

    if (block_count)
        return SECURE_ERROR_BAD_STATE;
    if (count > SHADOW_MAX_ZONE_BLOCKS ||
        !secure_copy_in(blocks, addresses, 0, count * sizeof(*blocks)) ||
        !secure_random(memory_key, sizeof(memory_key)))
        return SECURE_ERROR_BAD_PARAMETERS;
    for (size_t i = 0; i < count; i++)
        if (!range_holds(board.normal_ram[0], blocks[i], SHADOW_ZONE_BLOCK_BYTES))
            return SECURE_ERROR_BAD_PARAMETERS;
    block_count = count;
    return SECURE_OK;
}

bool pages_can_encrypt(void)
{
    return block_count;
}

static uint32_t take_slot(void)
{
    for (; lowest_free_word < block_count * BLOCK_SLOTS / 64; lowest_free_word++) {
        uint64_t *word = &slots_in_use[lowest_free_word];

        if (~*word) {
            unsigned bit = __builtin_ctzll(~*word);

            *word |= 1ull << bit;
            return lowest_free_word * 64 + bit;
        }
    }
    fail("out-of-memory");
}

static void give_slot(uint32_t slot)
{
    slots_in_use[slot / 64] &= ~(1ull << slot % 64);
    if (slot / 64 < lowest_free_word)
        lowest_free_word = slot / 64;
}

static uint8_t *sealed_bytes(const struct page *page)
{
    return (uint8_t *)blocks[page->slot / BLOCK_SLOTS] + page->slot % BLOCK_SLOTS * SHADOW_PAGE;
}

static void give_record(struct page *page)
{
    page->next_free = free_pages;
    free_pages = page;
}

struct page *page_create(enum page_kind kind, uint64_t address)
{
    struct page made = {.kind = kind, .references = 1, .address = address}, *page;

    if (!free_pages) {
        struct page *records = frames_take(1);

        for (size_t i = 0; i < SHADOW_PAGE / sizeof(*records); i++)
            give_record(&records[i]);
    }
    if (kind == PAGE_ENCRYPTED)
        made.slot = take_slot();
    else
        made.frame = frames_take(1);
    made.is_dirty = kind == PAGE_PRIVATE;
    page = free_pages;
    free_pages = page->next_free;
    *page = made;
    return page;
}

void page_release(struct page *page)
{
    if (--page->references)
        return;
    if (page->kind != PAGE_ENCRYPTED) {
        frames_give(page->frame, 1);
    } else {
        give_slot(page->slot);
        if (page->frame)
            in_window[(page->frame - window[0]) / SHADOW_PAGE] = NULL;
    }
    give_record(page);
}

// No two sealings have the same generation, so it is the nonce. All the cipher's work is done in
// the window, where Linux cannot change the bytes between one pass over them and the next.
static void seal(struct page *page)
{
    uint64_t nonce[2] = {page->generation = ++last_generation};

    crypto_aead_chacha20poly1305_ietf_encrypt_detached(
        page->frame, page->tag, NULL, page->frame, SHADOW_PAGE, (uint8_t *)&page->address,
        sizeof(page->address), NULL, (uint8_t *)nonce, memory_key);
    memcpy(sealed_bytes(page), page->frame, SHADOW_PAGE);
    page->is_dirty = false;
}

static void unseal(const struct page *page, uint8_t *frame)
{
    uint64_t nonce[2] = {page->generation};

    memcpy(frame, sealed_bytes(page), SHADOW_PAGE);
    if (crypto_aead_chacha20poly1305_ietf_decrypt_detached(
            frame, NULL, frame, SHADOW_PAGE, page->tag, (uint8_t *)&page->address,
            sizeof(page->address), (uint8_t *)nonce, memory_key))
        fail("private-page");
}

static void slide_in(struct page *page)
{
    unsigned at = oldest;
    struct page *leaving = in_window[at];

    oldest = (oldest + 1) % WINDOW_PAGES;
    if (leaving) {
        space_hide_everywhere(leaving);
        if (leaving->is_dirty)
            seal(leaving);
        leaving->frame = NULL;
        in_window[at] = NULL;
    }
    if (page->generation)
        unseal(page, window[at]);
    else
        memset(window[at], 0, SHADOW_PAGE);
    page->frame = window[at];
    in_window[at] = page;
}

uint8_t *page_open(struct page *page, bool to_write)
{
    if (!page->frame)
        slide_in(page);
    page->is_dirty |= to_write;
    return page->frame;
}
