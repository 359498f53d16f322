// SPDX-License-Identifier: Apache-2.0
#include "flash.h"

#include "clock.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALLEST_SECTOR 512
#define LARGEST_SECTOR 4096

/* Finds the alignment that direct reads need by trying, or else does without them. */
static void try_direct(struct flash *flash)
{
    _Alignas(LARGEST_SECTOR) char probe[LARGEST_SECTOR];
    if (fcntl(flash->descriptor, F_SETFL, O_DIRECT) == 0)
        for (uint32_t size = SMALLEST_SECTOR; size <= LARGEST_SECTOR && !flash->direct; size *= 2) {
            flash->sector_bytes = size;
            flash->direct = pread(flash->descriptor, probe, size, size) >= 0;
        }
    if (flash->direct)
        return;
    flash->sector_bytes = LARGEST_SECTOR;
    fcntl(flash->descriptor, F_SETFL, 0);
    posix_fadvise(flash->descriptor, 0, 0, POSIX_FADV_RANDOM);
}

enum sti_status flash_open(struct flash *flash, const char *path, double mb_s)
{
    /* Without O_NONBLOCK, a pipe would hang here. */
    *flash = (struct flash){open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), .mb_s = mb_s};
    struct stat status;
    if (flash->descriptor < 0 || fstat(flash->descriptor, &status))
        return fail(STI_BAD_FILE, "Cannot open the shard file: %s.", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(STI_BAD_FILE, "This is not a plain file. Give a shard file.");
    flash->file_bytes = status.st_size;
    try_direct(flash);
    return STI_OK;
}

void flash_close(struct flash *flash)
{
    if (flash->descriptor >= 0)
        close(flash->descriptor);
}

struct job job_begin(const struct flash *flash)
{
    return (struct job){.flash = flash, .start_ns = now_ns()};
}

static enum sti_status make_room(struct block *block, size_t size)
{
    if (size <= block->pages_bytes)
        return STI_OK;
    block_free(block);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (pages == MAP_FAILED)
        return fail_for_memory();
    *block = (struct block){.pages = pages, .pages_bytes = size};
    return STI_OK;
}

enum sti_status job_read(struct job *job, uint64_t offset, size_t size, struct block *block)
{
    const struct flash *flash = job->flash;
    size_t lead = offset % flash->sector_bytes, whole = ROUND_UP(lead + size, flash->sector_bytes);
    block->bytes = NULL;
    TRY(make_room(block, ROUND_UP(MAX(whole, 1), LARGEST_SECTOR)));
    uint8_t *pages = block->pages;
    for (size_t done = 0; done < lead + size;) {
        ssize_t got = pread(flash->descriptor, pages + done, whole - done, offset - lead + done);
        if (got < 0 && errno != EINTR)
            return fail(STI_SYSTEM, "Cannot read the shard file: %s.", strerror(errno));
        if (got == 0)
            return fail(STI_BAD_FILE, "The shard file was cut short while it was open.");
        done += MAX(got, 0);
    }
    if (!flash->direct)
        posix_fadvise(flash->descriptor, offset - lead, whole, POSIX_FADV_DONTNEED);
    job->bytes += whole;
    block->bytes = pages + lead;
    block->offset = offset;
    return STI_OK;
}

enum sti_status job_load(struct job *job, struct extent extent, const char *what,
                         struct block *block)
{
    enum sti_status status = job_read(job, extent.offset, extent.size, block);
    if (status == STI_OK && checksum(block->bytes, extent.size) != extent.checksum)
        status = fail_as_damaged(what);
    if (status != STI_OK)
        block_free(block);
    return status;
}

int64_t job_end(const struct job *job)
{
    if (job->flash->mb_s > 0 && job->bytes)
        sleep_until(job->start_ns + (int64_t)(job->bytes * 1e3 / job->flash->mb_s));
    return now_ns();
}

void block_free(struct block *block)
{
    if (block->pages)
        munmap(block->pages, block->pages_bytes);
    *block = (struct block){0};
}
