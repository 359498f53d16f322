// SPDX-License-Identifier: Apache-2.0
/* The shard file on storage. Reads bypass the page cache, which would be memory in disguise. */
#ifndef STI_FLASH_H
#define STI_FLASH_H

#include "../core/format.h"

struct flash {
    int descriptor;
    uint64_t file_bytes;
    uint32_t sector_bytes;
    bool direct;
    double mb_s;
};

/* Bytes of the file in pages of their own, which go back to the system when it is freed. */
struct block {
    const uint8_t *bytes; /* NULL while it is empty */
    uint64_t offset;
    void *pages;
    size_t pages_bytes;
};

/* Reads that follow each other, and are paced as one. */
struct job {
    const struct flash *flash;
    int64_t start_ns;
    uint64_t bytes;
};

/* Close it whether or not this succeeds. */
enum sti_status flash_open(struct flash *flash, const char *path, double mb_s);
void flash_close(struct flash *flash);

struct job job_begin(const struct flash *flash);

/* The block is empty, or was filled by this function and is used again if it has room. */
enum sti_status job_read(struct job *job, uint64_t offset, size_t size, struct block *block);

/* The same, with a check of the checksum. After a failure the block is empty. */
enum sti_status job_load(struct job *job, struct extent extent, const char *what,
                         struct block *block);

/* Waits until flash of the stated speed would have finished, and returns the time. */
int64_t job_end(const struct job *job);

void block_free(struct block *block);

#endif
