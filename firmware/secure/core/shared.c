// SPDX-License-Identifier: Apache-2.0
#include "shared.h"

// The last entry of a list's page links to another, which no buffer within the limit needs.
_Static_assert(SHARED_MAX_PAGES < SECURE_PAGE_BYTES / sizeof(uint64_t), "a list is one page");

static struct shared_region *find(struct shared_table *table, uint64_t cookie)
{
    for (size_t i = 0; i < SHARED_REGIONS; i++)
        if (table->regions[i].ram && table->regions[i].cookie == cookie)
            return &table->regions[i];
    return NULL;
}

static struct shared_region *find_free(struct shared_table *table)
{
    for (size_t i = 0; i < SHARED_REGIONS; i++)
        if (!table->regions[i].ram)
            return &table->regions[i];
    return NULL;
}

secure_result shared_register(struct shared_table *table, const struct normal_ram *ram,
                              uint64_t cookie, uint64_t list, uint64_t size)
{
    struct shared_region *region = find_free(table);
    size_t offset = list % SECURE_PAGE_BYTES, count;

    if (!size || size > SECURE_MAX_BUFFER_BYTES || find(table, cookie))
        return SECURE_ERROR_BAD_PARAMETERS;
    if (!region)
        return SECURE_ERROR_OUT_OF_MEMORY;
    count = (offset + size + SECURE_PAGE_BYTES - 1) / SECURE_PAGE_BYTES;
    if (!normal_ram_read(ram, region->pages, list - offset, count * sizeof(uint64_t)))
        return SECURE_ERROR_BAD_PARAMETERS;
    for (size_t i = 0; i < count; i++)
        if (region->pages[i] % SECURE_PAGE_BYTES ||
            !normal_ram_holds(ram, region->pages[i], SECURE_PAGE_BYTES))
            return SECURE_ERROR_BAD_PARAMETERS;
    region->cookie = cookie;
    region->first_offset = offset;
    region->size = size;
    region->ram = ram;
    return SECURE_OK;
}

secure_result shared_unregister(struct shared_table *table, uint64_t cookie)
{
    struct shared_region *region = find(table, cookie);

    if (!region)
        return SECURE_ERROR_ITEM_NOT_FOUND;
    region->ram = NULL;
    return SECURE_OK;
}

bool shared_open_window(struct shared_table *table, uint64_t cookie, uint64_t start, uint64_t size,
                        struct secure_param *param)
{
    const struct shared_region *region = find(table, cookie);

    if (!region || start > region->size || size > region->size - start)
        return false;
    param->window.region = region;
    param->window.start = region->first_offset + start;
    param->window.capacity = param->size = size;
    return true;
}

static bool allows(const struct secure_param *param, enum secure_kind way, size_t offset,
                   size_t size)
{
    return (param->kind == way || param->kind == SECURE_MEMORY_INOUT) &&
           offset <= param->window.capacity && size <= param->window.capacity - offset;
}

// Where a byte of the window is, and how many of the `wanted` from there on lie in its page.
static size_t locate(const struct secure_param *param, size_t offset, size_t wanted,
                     uint64_t *address)
{
    size_t at = param->window.start + offset, within = at % SECURE_PAGE_BYTES;

    *address = param->window.region->pages[at / SECURE_PAGE_BYTES] + within;
    return wanted < SECURE_PAGE_BYTES - within ? wanted : SECURE_PAGE_BYTES - within;
}

bool secure_copy_in(void *to, const struct secure_param *from, size_t offset, size_t size)
{
    bool is_sound = allows(from, SECURE_MEMORY_IN, offset, size);
    uint64_t address;

    for (size_t done = 0, piece; is_sound && done < size; done += piece) {
        piece = locate(from, offset + done, size - done, &address);
        is_sound = normal_ram_read(from->window.region->ram, (uint8_t *)to + done, address, piece);
    }
    return is_sound;
}

bool secure_copy_out(const struct secure_param *to, size_t offset, const void *from, size_t size)
{
    bool is_sound = allows(to, SECURE_MEMORY_OUT, offset, size);
    uint64_t address;

    for (size_t done = 0, piece; is_sound && done < size; done += piece) {
        piece = locate(to, offset + done, size - done, &address);
        is_sound =
            normal_ram_write(to->window.region->ram, address, (const uint8_t *)from + done, piece);
    }
    return is_sound;
}
