// SPDX-License-Identifier: Apache-2.0
// Reads a manifest, whose layout docs/formats/manifest-format.md gives. It checks no signature.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MANIFEST_MAGIC "TSHADOW1"
#define MANIFEST_PAGE 4096
#define MANIFEST_HASH_BYTES 32
#define MANIFEST_SIGNATURE_BYTES 64

enum { MANIFEST_ENCRYPTS_MEMORY = 1, MANIFEST_FIXES_ARGUMENTS = 2 };

// The first two go by a path's last part, since shells and the loader search for them.
enum name_kind { NAME_PROGRAM, NAME_LIBRARY, NAME_DATA, NAME_PROTECTED };

struct manifest_header {
    char magic[8];
    uint8_t sender_key[32], wrapped_key[48];
    uint32_t flags, file_count, name_count, hash_count, text_bytes, argument_bytes;
};

struct manifest_file {
    uint32_t size, first_hash;
};

struct manifest_name {
    uint32_t kind, file, text_at;
};

struct manifest {
    const struct manifest_header *header;
    const struct manifest_file *files;
    const struct manifest_name *names;
    const uint8_t (*hashes)[MANIFEST_HASH_BYTES];
    const char *text, *arguments;
    size_t signed_bytes;
};

// `bytes` is aligned to 4, and outlives the result. After true, every number in it can be followed.
bool manifest_read(struct manifest *manifest, const void *bytes, size_t size);

// `path` is absolute and normal. A protected name also covers all that is below it.
const struct manifest_name *manifest_find(const struct manifest *manifest, enum name_kind kind,
                                          const char *path);

// Whether `path` is protected, or is a folder on the way to what is.
bool manifest_leads_to_protected(const struct manifest *manifest, const char *path);

static inline uint32_t manifest_pages(const struct manifest_file *file)
{
    return ((uint64_t)file->size + MANIFEST_PAGE - 1) / MANIFEST_PAGE;
}
