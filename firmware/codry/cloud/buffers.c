// SPDX-License-Identifier: Apache-2.0
#include "buffers.h"

#include <stdlib.h>
#include <string.h>

#include "../core/edits.h"
#include "commits.h"
#include "log.h"
#include "world.h"

#define PAGE_WORDS (PAGE_BYTES / sizeof(uint32_t))
#define END_OF_TAGS (1u << 30)
// Any one word of a shader may look like a placeholder, but not so many in a row.
#define TELLING_PLACEHOLDERS 16

struct buffer {
    struct buffer *next;
    uint32_t address, size;
    struct codry_site site;
    uint32_t *words;  // NULL once it has been freed
    uint32_t *mirror; // of the client's, if whole pages are sent
    bool is_named, is_mapped, holds_data;
};

static struct buffer *buffers; // by address, so that a restarted stack gives the same edits
static bool is_selective;
static uint8_t edits[MOST_EDITS_BYTES];
static size_t edits_size;

static void remove_buffer(struct buffer **link)
{
    struct buffer *gone = *link;

    *link = gone->next;
    if (gone->words)
        world_unmap_buffer(gone->words, gone->size);
    free(gone->mirror);
    free(gone);
}

void buffers_start(bool only_metastate)
{
    while (buffers)
        remove_buffer(&buffers);
    is_selective = only_metastate;
}

void buffers_note_use(const struct codry_request *request)
{
    struct buffer **link = &buffers;

    if ((uint64_t)request->offset + request->value > END_OF_TAGS)
        world_fail("The stack uses more than 1 GiB of the GPU's addresses.");
    while (*link && ((*link)->address < request->offset || !(*link)->words) &&
           (*link)->address <= request->offset)
        link = &(*link)->next;
    if (!*link || (*link)->address != request->offset) {
        struct buffer *buffer = world_allocate(sizeof(*buffer));

        *buffer = (struct buffer){.next = *link,
                                  .address = request->offset,
                                  .size = request->value,
                                  .site = request->site,
                                  .words = world_map_buffer(request->value),
                                  .mirror = is_selective ? NULL : world_allocate(request->value)};
        *link = buffer;
    }
    (*link)->is_named = true;
}

void buffers_note_freed(uint32_t address)
{
    for (struct buffer *each = buffers; each; each = each->next) {
        if (each->address == address && each->words) {
            world_unmap_buffer(each->words, each->size);
            each->words = NULL;
        }
    }
}

static void flush_edits(void)
{
    if (edits_size)
        commits_send_edits(edits, edits_size, is_selective);
    edits_size = 0;
}

static void add_edit(enum edit_kind kind, uint32_t address, uint32_t size, const void *bytes)
{
    while (!edit_append(edits, &edits_size, &(struct edit){kind, address, size}, bytes))
        flush_edits();
}

static bool has_telling_placeholders(const struct buffer *buffer)
{
    size_t row = 0;

    for (size_t n = 0; n < buffer->size / sizeof(uint32_t) && row < TELLING_PLACEHOLDERS; n++)
        row = IS_PLACEHOLDER(buffer->words[n]) ? row + 1 : 0;
    return row == TELLING_PLACEHOLDERS;
}

static void note_run(struct buffer *buffer, enum note note, size_t first, size_t count)
{
    uint32_t address = buffer->address + first * sizeof(uint32_t);
    const uint32_t *words = buffer->words + first;

    log_words(note, address, words, count);
    if (buffer->mirror)
        memcpy(buffer->mirror + first, words, count * sizeof(*words));
    else if (note == NOTE_METASTATE)
        add_edit(EDIT_WRITE, address, count * sizeof(*words), words);
}

// A new buffer starts as zeros on both sides, so only those amid other words need be sent.
static void sync_page(struct buffer *buffer, size_t first, size_t end, bool is_new)
{
    const uint32_t *words = buffer->words, first_tag = ADDRESS_TAG(buffer->address);

    while (is_new && !words[end - 1])
        end--;
    while (first < end) {
        bool is_data = buffer->holds_data && IS_PLACEHOLDER(words[first]);
        size_t next = first;

        while (next < end && (is_new || words[next] != first_tag + next) &&
               (buffer->holds_data && IS_PLACEHOLDER(words[next])) == is_data)
            next++;
        if (next > first)
            note_run(buffer, is_data ? NOTE_PLACEHOLDERS : NOTE_METASTATE, first, next - first);
        first = next > first ? next : first + 1;
    }
}

static bool page_has_changed(const uint32_t *words, uint32_t tag, bool is_new)
{
    uint32_t difference = 0;

    for (uint32_t n = 0; n < PAGE_WORDS; n++)
        difference |= words[n] ^ (is_new ? 0 : tag + n);
    return difference;
}

static void sync_buffer(struct buffer *buffer)
{
    bool is_new = !buffer->is_mapped, has_looked = buffer->holds_data;

    if (is_new) {
        log_note(NOTE_MAP, &buffer->site, NO_BANK, buffer->address, buffer->size);
        add_edit(EDIT_MAP, buffer->address, buffer->size, NULL);
    }
    for (size_t first = 0; first < buffer->size / sizeof(uint32_t); first += PAGE_WORDS) {
        uint32_t address = buffer->address + first * sizeof(uint32_t);
        bool has_changed = page_has_changed(buffer->words + first, ADDRESS_TAG(address), is_new);

        if (has_changed && !has_looked) {
            buffer->holds_data = has_telling_placeholders(buffer);
            has_looked = true;
        }
        if (has_changed)
            sync_page(buffer, first, first + PAGE_WORDS, is_new);
        if (has_changed && buffer->mirror)
            add_edit(EDIT_WRITE, address, PAGE_BYTES, buffer->mirror + first);
        for (uint32_t n = 0; (has_changed || is_new) && n < PAGE_WORDS; n++)
            buffer->words[first + n] = ADDRESS_TAG(address) + n;
    }
    buffer->is_mapped = true;
    buffer->is_named = false;
}

void buffers_sync(void)
{
    for (struct buffer **link = &buffers; *link;) {
        if ((*link)->words) {
            link = &(*link)->next;
            continue;
        }
        if ((*link)->is_mapped) {
            log_note(NOTE_UNMAP, NULL, NO_BANK, (*link)->address, 0);
            add_edit(EDIT_UNMAP, (*link)->address, 0, NULL);
        }
        remove_buffer(link);
    }
    for (struct buffer *each = buffers; each; each = each->next)
        if (each->is_named)
            sync_buffer(each);
    flush_edits();
}

bool buffers_take_pages(const uint8_t *pages, size_t size)
{
    while (size) {
        struct edit edit;
        const uint8_t *bytes = edit_next(&pages, &size, &edit);
        const struct buffer *buffer = buffers;

        while (bytes && buffer && edit.address - buffer->address >= buffer->size)
            buffer = buffer->next;
        if (!bytes || !buffer || !buffer->mirror || edit.kind != EDIT_WRITE ||
            edit.size > buffer->size - (edit.address - buffer->address))
            return false;
        memcpy((uint8_t *)buffer->mirror + (edit.address - buffer->address), bytes, edit.size);
    }
    return true;
}
