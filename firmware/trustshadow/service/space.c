// SPDX-License-Identifier: Apache-2.0
#include "space.h"

#include <string.h>
#include <sys/mman.h>

#include "application.h"
#include "program.h"
#include "sysreg.h"

#define ENTRIES 512
#define LEVEL_BITS 9
#define TOP_SHIFT 30
#define MIDDLE_SHIFT 21
#define PAGE_SHIFT 12
#define ADDRESS_BITS 0xfffffffff000ull
#define TABLE 3ull
// Cached, reachable from EL0, inner shareable, accessed, not global, and never run by the kernel.
#define USER_PAGE (3ull | 2 << 2 | 1 << 6 | 3 << 8 | 1 << 10 | 1 << 11 | 1ull << 53)
#define READ_ONLY (1ull << 7)
#define NEVER_RUN (1ull << 54)

// A table of the last level, with what its entries stand for whether or not they are valid.
struct leaf {
    uint64_t entries[ENTRIES];
    struct page *pages[ENTRIES];
};

extern uint64_t mmu_tables[][ENTRIES];

static void *table_of(uint64_t entry)
{
    return (void *)(entry & ADDRESS_BITS);
}

static unsigned index_of(uint64_t address, unsigned shift)
{
    return (address >> shift) % ENTRIES;
}

static bool is_user(uint64_t address)
{
    return address < LOW_USER_END || (address >= HIGH_USER_START && address < HIGH_USER_END);
}

// Each call starts with this, so no other core's TLB needs to be told of anything.
static void use_tables(const uint64_t *table)
{
    WRITE_SYSREG(ttbr0_el1, table);
    __asm__ volatile("dsb nsh; tlbi vmalle1; dsb nsh; isb" ::: "memory");
}

static void forget_translation(uint64_t address)
{
    __asm__ volatile("dsb nsh; tlbi vaae1, %0; dsb nsh; isb" ::"r"(address >> PAGE_SHIFT)
                     : "memory");
}

void space_enter(struct process *process)
{
    if (process->table)
        use_tables(process->table);
}

void space_leave(void)
{
    WRITE_SYSREG(ttbr0_el1, mmu_tables[0]);
}

static void create_tables(struct process *process)
{
    const uint64_t *kernel_top = mmu_tables[0], *kernel_low = table_of(kernel_top[0]);
    unsigned first = index_of(LOW_USER_END, MIDDLE_SHIFT);
    uint64_t *low = frames_take(1), *top = frames_take(1);

    memcpy(low + first, kernel_low + first, (ENTRIES - first) * sizeof(*low));
    memcpy(top, kernel_top, index_of(HIGH_USER_START, TOP_SHIFT) * sizeof(*top));
    top[0] = (uintptr_t)low | TABLE;
    process->table = top;
}

static struct leaf *find_leaf(const struct process *process, uint64_t address, bool creates)
{
    uint64_t *table = process->table;

    for (unsigned shift = TOP_SHIFT; table && shift > PAGE_SHIFT; shift -= LEVEL_BITS) {
        uint64_t *entry = &table[index_of(address, shift)];

        if (!*entry && creates)
            *entry = (uintptr_t)frames_take(shift == MIDDLE_SHIFT ? 2 : 1) | TABLE;
        table = table_of(*entry);
    }
    return (struct leaf *)table;
}

typedef void visitor(struct leaf *leaf, unsigned index, uint64_t address, void *context);

static void visit_pages(const struct process *process, uint64_t start, uint64_t end, visitor *visit,
                        void *context)
{
    while (start < end) {
        uint64_t next = (start | ((1 << MIDDLE_SHIFT) - 1)) + 1;
        struct leaf *leaf = find_leaf(process, start, false);

        for (; leaf && start < next && start < end; start += SHADOW_PAGE)
            if (leaf->pages[index_of(start, PAGE_SHIFT)])
                visit(leaf, index_of(start, PAGE_SHIFT), start, context);
        start = next;
    }
}

static void hide(struct leaf *leaf, unsigned index, uint64_t address, void *context)
{
    (void)address, (void)context;
    leaf->entries[index] = 0;
}

static void drop(struct leaf *leaf, unsigned index, uint64_t address, void *context)
{
    hide(leaf, index, address, context);
    page_release(leaf->pages[index]);
    leaf->pages[index] = NULL;
}

void space_hide(uint64_t start, uint64_t end)
{
    visit_pages(current->process, start, end, hide, NULL);
    use_tables(current->process->table);
}

void space_drop(uint64_t start, uint64_t end)
{
    visit_pages(current->process, start, end, drop, NULL);
    use_tables(current->process->table);
}

void space_hide_everywhere(const struct page *page)
{
    unsigned index = index_of(page->address, PAGE_SHIFT);

    for (const struct process *process = processes; process; process = process->next) {
        struct leaf *leaf = find_leaf(process, page->address, false);

        if (leaf && leaf->pages[index] == page)
            leaf->entries[index] = 0;
    }
    forget_translation(page->address);
}

static void destroy_middle(struct process *process, uint64_t address)
{
    uint64_t *middle = table_of(process->table[index_of(address, TOP_SHIFT)]);

    for (unsigned i = 0; i < ENTRIES && is_user(address); i++, address += 1 << MIDDLE_SHIFT) {
        if (!middle[i])
            continue;
        visit_pages(process, address, address + (1 << MIDDLE_SHIFT), drop, NULL);
        frames_give(table_of(middle[i]), 2);
    }
    frames_give(middle, 1);
}

void space_destroy(struct process *process)
{
    if (!process->table)
        return;
    for (uint64_t address = 0; address < HIGH_USER_END; address += 1 << TOP_SHIFT)
        if (is_user(address) && process->table[index_of(address, TOP_SHIFT)])
            destroy_middle(process, address);
    frames_give(process->table, 1);
    process->table = NULL;
}

void space_start_afresh(void)
{
    struct process *process = current->process;

    space_leave();
    space_destroy(process);
    process->regions.count = 0;
    create_tables(process);
    use_tables(process->table);
}

static void share(struct leaf *leaf, unsigned index, uint64_t address, void *child)
{
    struct leaf *theirs = find_leaf(child, address, true);

    if (leaf->entries[index])
        leaf->entries[index] |= READ_ONLY;
    theirs->entries[index] = leaf->entries[index];
    theirs->pages[index] = leaf->pages[index];
    leaf->pages[index]->references++;
}

void space_fork(struct process *child)
{
    const struct regions *regions = &current->process->regions;

    create_tables(child);
    for (const struct region *each = regions->each; each < regions->each + regions->count; each++)
        visit_pages(current->process, each->start, each->end, share, child);
    use_tables(current->process->table);
}

static struct page **page_slot(uint64_t address)
{
    return &find_leaf(current->process, address, true)->pages[index_of(address, PAGE_SHIFT)];
}

static struct page *create_private(uint64_t address)
{
    bool encrypts = application_encrypts_memory(current->process->application);

    return page_create(encrypts ? PAGE_ENCRYPTED : PAGE_PRIVATE, page_down(address));
}

void space_install(uint64_t address, struct page *page)
{
    *page_slot(address) = page;
}

struct page *space_populate(uint64_t address)
{
    struct page **slot = page_slot(address);

    return *slot ? *slot : (*slot = create_private(address));
}

static bool is_same_mapping(const struct region *now, const struct region *before)
{
    return now && now->backing == before->backing && now->file == before->file &&
           now->file_start == before->file_start;
}

// Returns false past the file's end. If the mapping has changed meanwhile, it does nothing.
static bool load_from_file(struct region region, uint64_t address)
{
    struct application *application = current->process->application;
    uint64_t number = (address - region.file_start) / SHADOW_PAGE;
    bool is_measured = region.backing == BACKING_MEASURED;

    if (is_measured && number >= application_pages(application, region.file))
        return false;
    if (!is_measured || !application_page(application, region.file, number)) {
        int64_t result = ASK(REQUEST_FETCH, address, (region.rights & PROT_EXEC) != 0);

        if (!is_same_mapping(regions_find(&current->process->regions, address), &region) ||
            *page_slot(address))
            return true;
        if (result && !is_measured)
            return false;
        page_get(is_measured ? scratch_page : page_open(space_populate(address), true));
        if (!is_measured)
            return true;
        application_admit(application, region.file, number, scratch_page);
    }
    space_install(address, application_page(application, region.file, number));
    (*page_slot(address))->references++;
    return true;
}

static struct page *copy_on_write(struct page **slot, uint64_t address)
{
    struct page *copy;

    memcpy(scratch_page, page_open(*slot, false), SHADOW_PAGE);
    copy = create_private(address);
    page_release(*slot);
    memcpy(page_open(*slot = copy, true), scratch_page, SHADOW_PAGE);
    return copy;
}

static void set_entry(uint64_t address, uint64_t wanted)
{
    uint64_t *entry =
        &find_leaf(current->process, address, true)->entries[index_of(address, PAGE_SHIFT)];

    if (*entry == wanted)
        return;
    if (*entry) {
        *entry = 0;
        forget_translation(address);
    }
    *entry = wanted;
    __asm__ volatile("dsb nsh; isb" ::: "memory");
}

uint8_t *space_touch(uint64_t address, int right)
{
    uint64_t base = page_down(address);
    const struct region *region;
    struct page *page;
    uint8_t *frame;
    bool is_own;

    for (;;) {
        region = regions_find(&current->process->regions, address);
        if (!region || !(right == PROT_READ ? region->rights : region->rights & right))
            return NULL;
        if (*page_slot(base) || region->backing <= BACKING_SHARED)
            break;
        if (!load_from_file(*region, base))
            return NULL;
    }
    page = space_populate(base);
    if (right == PROT_EXEC && page->kind != PAGE_PUBLIC)
        return NULL;
    is_own =
        page->kind != PAGE_PUBLIC && (page->references == 1 || region->backing == BACKING_SHARED);
    if (right == PROT_WRITE && !is_own) {
        page = copy_on_write(page_slot(base), base);
        is_own = true;
    }
    frame = page_open(page, right == PROT_WRITE);
    set_entry(base, (uintptr_t)frame | USER_PAGE |
                        (is_own && page->is_dirty && region->rights & PROT_WRITE ? 0 : READ_ONLY) |
                        (page->kind == PAGE_PUBLIC && region->rights & PROT_EXEC ? 0 : NEVER_RUN));
    return frame + (address - base);
}
