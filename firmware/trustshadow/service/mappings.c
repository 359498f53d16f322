// SPDX-License-Identifier: Apache-2.0
// mmap and its kin. The zombie maps the same ranges, so Linux chooses the addresses, and has a
// file's pages ready there. What it chooses is checked against the runtime's own record.
#include <asm/unistd.h>
#include <errno.h>
#include <sys/mman.h>

#include "calls.h"
#include "files.h"
#include "program.h"
#include "space.h"

#define RIGHTS (PROT_READ | PROT_WRITE | PROT_EXEC)

static bool is_user_range(uint64_t start, uint64_t size)
{
    uint64_t limit = start < LOW_USER_END ? LOW_USER_END : HIGH_USER_END;

    return start % SHADOW_PAGE == 0 && start >= LOW_USER_START && start < limit &&
           size <= limit - start && (start < LOW_USER_END || start >= HIGH_USER_START);
}

static struct regions *own_regions(void)
{
    return &current->process->regions;
}

static void record(struct region region)
{
    if (!regions_have_room(own_regions()))
        fail("out-of-memory");
    space_drop(region.start, region.end);
    regions_add(own_regions(), region);
    if (region.backing == BACKING_SHARED) // So that a later fork finds every page there
        for (uint64_t address = region.start; address < region.end; address += SHADOW_PAGE)
            space_populate(address);
}

int64_t mappings_add(struct mapping wanted)
{
    bool has_file = wanted.backing >= BACKING_MEASURED;
    uint64_t size = page_up(wanted.size), at;

    if (!wanted.size || wanted.offset % SHADOW_PAGE ||
        (wanted.placing && wanted.address % SHADOW_PAGE))
        return -EINVAL;
    if (!size || !regions_have_room(own_regions()) ||
        (wanted.placing && !is_user_range(wanted.address, size)))
        return -ENOMEM;
    if (wanted.rights & PROT_EXEC && wanted.backing != BACKING_MEASURED)
        return -EACCES;
    at =
        CALL(__NR_mmap, wanted.placing ? wanted.address : 0, size, has_file ? PROT_READ : PROT_NONE,
             MAP_PRIVATE | wanted.placing | (has_file ? 0 : MAP_ANONYMOUS),
             has_file ? wanted.descriptor : -1, has_file ? wanted.offset : 0);
    if (is_error(at))
        return at;
    if (!is_user_range(at, size) || (wanted.placing && at != wanted.address) ||
        (wanted.placing != MAP_FIXED && regions_first_within(own_regions(), at, at + size)))
        fail("mapping");
    record((struct region){at, at + size, wanted.rights & RIGHTS, wanted.backing, wanted.file,
                           at - wanted.offset});
    return at;
}

// It is read at once, and later writes to the file do not show in it.
static int64_t map_protected(struct mapping wanted, struct open_file *file)
{
    int rights = wanted.rights & RIGHTS;
    int64_t at, copied;

    wanted.rights |= PROT_WRITE;
    if (is_error(at = mappings_add(wanted)))
        return at;
    copied = protected_read(file, wanted.descriptor, at, wanted.size, wanted.offset);
    if (copied < 0 ||
        ((uint64_t)copied < wanted.size && wanted.offset + copied < files_size(file))) {
        call_munmap(ARGUMENTS(at, wanted.size));
        return -EIO;
    }
    call_mprotect(ARGUMENTS(at, wanted.size, rights));
    return at;
}

int64_t call_mmap(const uint64_t *x)
{
    int flags = x[3];
    bool is_shared = (flags & MAP_TYPE) != MAP_PRIVATE;
    struct mapping wanted = {
        .address = x[0],
        .size = x[1],
        .rights = x[2],
        .placing = flags & MAP_FIXED_NOREPLACE ?: flags & MAP_FIXED,
        .descriptor = x[4],
        .offset = x[5],
    };
    struct open_file *file = flags & MAP_ANONYMOUS ? NULL : files_hold(wanted.descriptor);

    if (flags & MAP_ANONYMOUS)
        wanted.backing = is_shared ? BACKING_SHARED : BACKING_ZEROS;
    else if (is_shared && wanted.rights & PROT_WRITE)
        return calls_not_covered(__NR_mmap);
    else if (file && file->kind == FILE_PROTECTED)
        return map_protected(wanted, file);
    else if (file && file->kind == FILE_MEASURED)
        wanted.backing = BACKING_MEASURED, wanted.file = file->measured;
    else if (flags & MAP_DENYWRITE) // The loader's mark: even without code, a library steers
        return -EACCES;
    else
        wanted.backing = BACKING_LINUX;
    return mappings_add(wanted);
}

// Only its own ranges go, since the proxy's lie between them.
int64_t call_munmap(const uint64_t *x)
{
    uint64_t start = x[0], end = start + page_up(x[1]);
    const struct region *region;

    if (start % SHADOW_PAGE || end <= start)
        return -EINVAL;
    while ((region = regions_first_within(own_regions(), start, end))) {
        uint64_t from = region->start > start ? region->start : start;

        if (!regions_have_room(own_regions()) && region->start < start && region->end > end)
            return -ENOMEM;
        start = region->end < end ? region->end : end;
        space_drop(from, start);
        regions_remove(own_regions(), from, start);
        CALL(__NR_munmap, from, start - from);
        if (start == end)
            break;
    }
    return 0;
}

static int64_t check_own_range(uint64_t start, uint64_t end)
{
    if (start % SHADOW_PAGE || end < start)
        return -EINVAL;
    return regions_cover(own_regions(), start, end) ? 0 : -ENOMEM;
}

// Only public pages can be run, whatever rights are given here.
int64_t call_mprotect(const uint64_t *x)
{
    uint64_t start = x[0], end = start + page_up(x[1]);
    int64_t error = regions_have_room(own_regions()) ? check_own_range(start, end) : -ENOMEM;

    if (error || start == end)
        return error;
    regions_set_rights(own_regions(), start, end, x[2] & RIGHTS);
    space_hide(start, end);
    return 0;
}

int64_t call_madvise(const uint64_t *x)
{
    uint64_t start = x[0], end = start + page_up(x[1]);
    int64_t error = check_own_range(start, end);

    if (error || x[2] != MADV_DONTNEED) // Of the rest, only hints can be passed over
        return error ?: x[2] < MADV_DONTNEED || x[2] == MADV_FREE ? 0 : -EINVAL;
    while (start < end) {
        const struct region *region = regions_find(own_regions(), start);
        uint64_t stop = region->end < end ? region->end : end;

        if (region->backing != BACKING_SHARED)
            space_drop(start, stop);
        start = stop;
    }
    return 0;
}

void mappings_start_break(void)
{
    uint64_t start = ASK(REQUEST_BREAK, 0);

    if (!is_user_range(start, SHADOW_PAGE))
        fail("break");
    current->process->break_start = current->process->break_now = start;
}

int64_t call_brk(const uint64_t *x)
{
    struct process *process = current->process;
    uint64_t wanted = x[0], before = process->break_now, given;
    uint64_t old_end = page_up(before), new_end = page_up(wanted);

    if (wanted < process->break_start || !regions_have_room(own_regions()) ||
        !is_user_range(process->break_start, wanted - process->break_start))
        return before;
    if (new_end < old_end) {
        space_drop(new_end, old_end);
        regions_remove(own_regions(), new_end, old_end);
    }
    given = ASK(REQUEST_BREAK, wanted);
    if (given == before && new_end > old_end)
        return before;
    if (given != wanted ||
        (new_end > old_end && regions_first_within(own_regions(), old_end, new_end)))
        fail("break");
    if (new_end > old_end)
        record((struct region){.start = old_end, .end = new_end, .rights = PROT_READ | PROT_WRITE});
    return process->break_now = wanted;
}
