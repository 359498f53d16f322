// SPDX-License-Identifier: Apache-2.0
#include "manifest.h"

#include <string.h>

static bool is_consistent(const struct manifest *manifest)
{
    const struct manifest_header *header = manifest->header;

    if (!header->text_bytes || manifest->text[header->text_bytes - 1])
        return false;
    for (uint32_t i = 0; i < header->file_count; i++) {
        const struct manifest_file *file = &manifest->files[i];

        if ((uint64_t)file->first_hash + manifest_pages(file) > header->hash_count)
            return false;
    }
    for (uint32_t i = 0; i < header->name_count; i++) {
        const struct manifest_name *name = &manifest->names[i];

        if (name->kind > NAME_PROTECTED || name->text_at >= header->text_bytes ||
            (name->kind != NAME_PROTECTED && name->file >= header->file_count))
            return false;
    }
    return true;
}

bool manifest_read(struct manifest *manifest, const void *bytes, size_t size)
{
    const struct manifest_header *header = bytes;
    const uint8_t *start = bytes;
    uint64_t names_at, hashes_at, text_at, end;

    if (size < sizeof(*header) || memcmp(header->magic, MANIFEST_MAGIC, sizeof(header->magic)) ||
        header->flags > (MANIFEST_ENCRYPTS_MEMORY | MANIFEST_FIXES_ARGUMENTS))
        return false;
    names_at = sizeof(*header) + header->file_count * (uint64_t)sizeof(struct manifest_file);
    hashes_at = names_at + header->name_count * (uint64_t)sizeof(struct manifest_name);
    text_at = hashes_at + header->hash_count * (uint64_t)MANIFEST_HASH_BYTES;
    end = text_at + header->text_bytes + header->argument_bytes;
    if (end + MANIFEST_SIGNATURE_BYTES != size)
        return false;
    *manifest = (struct manifest){
        .header = header,
        .files = (const void *)(header + 1),
        .names = (const void *)(start + names_at),
        .hashes = (const void *)(start + hashes_at),
        .text = (const char *)start + text_at,
        .arguments = (const char *)start + text_at + header->text_bytes,
        .signed_bytes = end,
    };
    return is_consistent(manifest);
}

const struct manifest_name *manifest_find(const struct manifest *manifest, enum name_kind kind,
                                          const char *path)
{
    const char *sought = kind <= NAME_LIBRARY ? strrchr(path, '/') + 1 : path;

    for (uint32_t i = 0; i < manifest->header->name_count; i++) {
        const struct manifest_name *name = &manifest->names[i];
        const char *text = manifest->text + name->text_at;
        size_t length;

        if (name->kind != kind || *text != *sought)
            continue;
        length = strlen(text);
        if (!strncmp(text, sought, length) &&
            (!sought[length] || (kind == NAME_PROTECTED && sought[length] == '/')))
            return name;
    }
    return NULL;
}

bool manifest_leads_to_protected(const struct manifest *manifest, const char *path)
{
    size_t length = path[1] ? strlen(path) : 0;

    for (uint32_t i = 0; i < manifest->header->name_count; i++) {
        const char *text = manifest->text + manifest->names[i].text_at;

        if (manifest->names[i].kind == NAME_PROTECTED && !strncmp(text, path, length) &&
            text[length] == '/')
            return true;
    }
    return manifest_find(manifest, NAME_PROTECTED, path);
}
