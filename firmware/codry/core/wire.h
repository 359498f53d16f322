// SPDX-License-Identifier: Apache-2.0
// What the two shims say to each other. docs/formats/codry-format.md describes it.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define WIRE_MAGIC 0x31594443
#define KEY_BYTES 32
#define TAG_BYTES 16
#define PAGE_BYTES 4096u
#define MOST_OPS 32
#define MOST_EDITS_BYTES (256u << 10)
// With room for edits that LZ4 makes longer.
#define MOST_BODY_BYTES (MOST_EDITS_BYTES + 2048)
#define MOST_FRAME_BYTES (MOST_BODY_BYTES + 2 * sizeof(uint32_t) + TAG_BYTES)

// Each side's first frame. The cloud's goes on with its credential.
struct hello {
    uint32_t magic;
    uint8_t ephemeral[KEY_BYTES];
};

enum message_kind {
    MESSAGE_START,  // reset the GPU, and carry out the first `number` messages again
    MESSAGE_MEMORY, // edits. If they are compressed, `number` is their size
    MESSAGE_COMMIT, // ops
    MESSAGE_END,
    MESSAGE_ANSWER, // a result for each of a commit's ops, or none for the end
};

enum start_flag { START_RETURNS_MEMORY = 1 };

enum op_kind {
    OP_READ,
    OP_WRITE,     // `value`, with the bits of its source's result. Its own result is 0
    OP_POLL,      // until the bits of `value` are clear. The result is whether that timed out
    OP_AWAIT_IRQ, // its result is 0
};

struct op {
    uint8_t kind;
    uint8_t bank;
    uint8_t source; // an earlier op of the commit, counted from 1
    uint8_t is_predicted;
    uint32_t offset;
    uint32_t value;
    uint32_t predicted;
};

enum edit_kind { EDIT_MAP, EDIT_UNMAP, EDIT_WRITE };

// A write's bytes follow it.
struct edit {
    uint32_t kind;
    uint32_t address;
    uint32_t size;
};

// From `kind` on, it is what gets sealed.
struct message {
    size_t size; // of the body
    uint32_t kind;
    uint32_t number;
    union {
        uint8_t bytes[MOST_BODY_BYTES];
        struct op ops[MOST_OPS];
        uint32_t words[MOST_OPS];
    };
};

static inline uint32_t value_written(const struct op *op, const uint32_t *results)
{
    return op->value | (op->source ? results[op->source - 1] : 0);
}
