// SPDX-License-Identifier: Apache-2.0
// Whatever is accepted can be followed to its last hash and name. The fuzzer gives the tables.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "manifest.h"
#include "paths.h"

static void follow(const struct manifest *manifest)
{
    volatile uint8_t sink;

    for (uint32_t i = 0; i < manifest->header->name_count; i++) {
        const struct manifest_name *name = &manifest->names[i];
        const struct manifest_file *file =
            &manifest->files[name->kind == NAME_PROTECTED ? 0 : name->file];
        char path[PATH_BYTES];

        if (name->kind != NAME_PROTECTED && file->size)
            sink =
                manifest
                    ->hashes[file->first_hash + manifest_pages(file) - 1][MANIFEST_HASH_BYTES - 1];
        if (!path_resolve(path, "/", manifest->text + name->text_at))
            continue;
        sink = manifest_find(manifest, name->kind, path) != NULL;
        assert(manifest_leads_to_protected(manifest, path) ||
               !manifest_find(manifest, NAME_PROTECTED, path));
    }
    (void)sink;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t whole = sizeof(struct manifest_header) + size + MANIFEST_SIGNATURE_BYTES;
    struct manifest_header *header = calloc(whole, 1);
    struct manifest manifest;

    memcpy(header->magic, MANIFEST_MAGIC, sizeof(header->magic));
    memcpy(header + 1, data, size);
    if (size) {
        header->file_count = size % 3;
        header->name_count = size / 3 % 4;
        header->hash_count = size / 12 % 3;
        header->text_bytes =
            size - 8 * header->file_count - 12 * header->name_count - 32 * header->hash_count;
    }
    if (manifest_read(&manifest, header, whole))
        follow(&manifest);
    memcpy((uint8_t *)header + sizeof(header->magic), data, size);
    if (manifest_read(&manifest, header, whole))
        follow(&manifest);
    free(header);
    return 0;
}
