// SPDX-License-Identifier: Apache-2.0
#include "sealed_file.h"

#include <asm/unistd.h>
#include <errno.h>
#include <secure/memory.h>
#include <sodium/crypto_aead_xchacha20poly1305.h>
#include <sodium/randombytes.h>
#include <string.h>

#define MAGIC "TSFILE01"
#define MAGIC_BYTES 8
#define STORED_BLOCK_BYTES (SEAL_BYTES + BLOCK_BYTES)

struct seal {
    uint8_t nonce[crypto_aead_xchacha20poly1305_ietf_NPUBBYTES];
    uint8_t tag[crypto_aead_xchacha20poly1305_ietf_ABYTES];
};
_Static_assert(sizeof(struct seal) == SEAL_BYTES, "as the format has it");

// A header or a block: where it is stored, and what else its seal vouches for.
struct piece {
    uint64_t offset, prefix_bytes;
    struct version *version;
    struct {
        uint8_t id[16];
        uint64_t number;
    } context;
};

static void settle(struct version *version, const struct seal *seal)
{
    version->is_known = true;
    for (unsigned i = 0; i < 2; i++)
        memcpy(version->accepted[i], seal->nonce, sizeof(version->accepted[i]));
}

static int64_t read_piece(const struct protected_file *file, int descriptor, struct piece piece,
                          uint8_t *clear, size_t size)
{
    size_t stored = piece.prefix_bytes + SEAL_BYTES + size;
    int64_t result = CALL(__NR_pread64, descriptor, data_address(0), stored, piece.offset);
    struct version *version = piece.version;
    char prefix[MAGIC_BYTES];
    struct seal seal;

    if (is_error(result))
        return result;
    data_get(prefix, 0, piece.prefix_bytes);
    data_get(&seal, piece.prefix_bytes, sizeof(seal));
    data_get(clear, piece.prefix_bytes + sizeof(seal), size);
    if ((uint64_t)result != stored || memcmp(prefix, MAGIC, piece.prefix_bytes) ||
        crypto_aead_xchacha20poly1305_ietf_decrypt_detached(
            clear, NULL, clear, size, seal.tag, (uint8_t *)&piece.context, sizeof(piece.context),
            seal.nonce, file->key))
        fail("protected-file");
    if (version->is_known &&
        memcmp(version->accepted[0], seal.nonce, sizeof(version->accepted[0])) &&
        memcmp(version->accepted[1], seal.nonce, sizeof(version->accepted[1])))
        fail("protected-file-version");
    settle(version, &seal);
    return 0;
}

static int64_t write_piece(const struct protected_file *file, int descriptor, struct piece piece,
                           uint8_t *clear, size_t size)
{
    size_t stored = piece.prefix_bytes + SEAL_BYTES + size;
    struct seal seal;
    int64_t result;

    randombytes_buf(seal.nonce, sizeof(seal.nonce));
    crypto_aead_xchacha20poly1305_ietf_encrypt_detached(
        clear, seal.tag, NULL, clear, size, (uint8_t *)&piece.context, sizeof(piece.context), NULL,
        seal.nonce, file->key);
    data_put(0, MAGIC, piece.prefix_bytes);
    data_put(piece.prefix_bytes, &seal, sizeof(seal));
    data_put(piece.prefix_bytes + sizeof(seal), clear, size);
    memcpy(piece.version->accepted[1], seal.nonce, sizeof(piece.version->accepted[1]));
    result = CALL(__NR_pwrite64, descriptor, data_address(0), stored, piece.offset);
    if ((uint64_t)result != stored)
        return is_error(result) ? result : -ENOSPC;
    settle(piece.version, &seal);
    return 0;
}

static struct piece header_piece(struct protected_file *file)
{
    return (struct piece){0, MAGIC_BYTES, &file->header_version, {.number = UINT64_MAX}};
}

int64_t sealed_read_header(struct protected_file *file, int descriptor)
{
    struct file_header header;
    int64_t error =
        read_piece(file, descriptor, header_piece(file), (void *)&header, sizeof(header));

    if (!error)
        file->header = header;
    return error;
}

int64_t sealed_write_header(struct protected_file *file, int descriptor, struct file_header header)
{
    struct file_header sealed = header;
    int64_t error =
        write_piece(file, descriptor, header_piece(file), (void *)&sealed, sizeof(sealed));

    if (!error)
        file->header = header;
    return error;
}

static struct piece block_piece(struct protected_file *file, uint64_t number)
{
    struct piece piece = {.offset = sealed_bytes_for(number * BLOCK_BYTES),
                          .context.number = number};

    if (number >= file->version_count) {
        size_t count = 2 * number + 4;
        struct version *versions = allocate(count * sizeof(*versions));

        if (file->versions)
            memcpy(versions, file->versions, file->version_count * sizeof(*versions));
        secure_free(file->versions);
        file->versions = versions;
        file->version_count = count;
    }
    piece.version = &file->versions[number];
    memcpy(piece.context.id, file->header.id, sizeof(piece.context.id));
    return piece;
}

int64_t sealed_read_block(struct protected_file *file, int descriptor, uint64_t number,
                          uint8_t block[BLOCK_BYTES])
{
    return read_piece(file, descriptor, block_piece(file, number), block, BLOCK_BYTES);
}

int64_t sealed_write_block(struct protected_file *file, int descriptor, uint64_t number,
                           uint8_t block[BLOCK_BYTES])
{
    return write_piece(file, descriptor, block_piece(file, number), block, BLOCK_BYTES);
}

uint64_t sealed_bytes_for(uint64_t size)
{
    return STORED_HEADER_BYTES + (size + BLOCK_BYTES - 1) / BLOCK_BYTES * STORED_BLOCK_BYTES;
}
