// SPDX-License-Identifier: Apache-2.0
#include "gpu_shim.h"

#include <lz4.h>
#include <string.h>

struct kept {
    struct kept *next;
    uint32_t kind, number;
    size_t size;
    uint32_t results[MOST_OPS];
    _Alignas(struct op) uint8_t body[];
};

static void forget_from(struct gpu_shim *shim, struct kept **link)
{
    for (struct kept *kept = *link, *next; kept; kept = next) {
        next = kept->next;
        port_free(kept);
    }
    *link = NULL;
    shim->journal_end = link;
}

static const char *edit_memory(struct gpu_shim *shim, const struct kept *kept)
{
    if (!kept->number)
        return gpu_edit(&shim->gpu, kept->body, kept->size);

    int size = LZ4_decompress_safe((const char *)kept->body, (char *)shim->unpacked, kept->size,
                                   sizeof(shim->unpacked));

    return size > 0 && (uint32_t)size == kept->number ? gpu_edit(&shim->gpu, shim->unpacked, size)
                                                      : "The cloud's edits do not unpack.";
}

static const char *carry_out(struct gpu_shim *shim, const struct kept *kept)
{
    shim->result_count = 0;
    if (kept->kind == MESSAGE_MEMORY)
        return edit_memory(shim, kept);
    if (kept->size % sizeof(struct op) || kept->size > MOST_OPS * sizeof(struct op))
        return "The cloud's commit is malformed.";
    shim->result_count = kept->size / sizeof(struct op);
    return gpu_run(&shim->gpu, (const struct op *)kept->body, shim->result_count, shim->results);
}

static const char *carry_out_again(struct gpu_shim *shim, const struct kept *kept)
{
    const char *fault = carry_out(shim, kept);

    if (!fault && memcmp(shim->results, kept->results, shim->result_count * sizeof(uint32_t)))
        return "In a rollback, the GPU answers otherwise than it did before.";
    return fault;
}

static const char *start(struct gpu_shim *shim, const struct message *message)
{
    struct kept **link = &shim->journal;
    const char *fault = message->size == sizeof(message->words[0])
                            ? gpu_start(&shim->gpu, message->words[0] & START_RETURNS_MEMORY)
                            : "The cloud's start is malformed.";

    for (uint32_t left = message->number; left && !fault; left--, link = &(*link)->next) {
        if (!*link)
            return "The cloud rolls back to where the recording has not been.";
        fault = carry_out_again(shim, *link);
    }
    forget_from(shim, link);
    shim->is_astray = false;
    return fault;
}

static const char *keep_and_carry_out(struct gpu_shim *shim, const struct message *message)
{
    struct kept *kept = port_alloc(sizeof(*kept) + message->size);

    if (!kept)
        return "The secure world has no room for more of the recording.";
    *kept = (struct kept){.kind = message->kind, .number = message->number, .size = message->size};
    memcpy(kept->body, message->bytes, message->size);
    *shim->journal_end = kept;
    shim->journal_end = &kept->next;

    const char *fault = carry_out(shim, kept);

    if (fault || message->kind != MESSAGE_COMMIT)
        return fault;
    memcpy(kept->results, shim->results, sizeof(kept->results));
    for (size_t n = 0; n < shim->result_count; n++)
        shim->is_astray |=
            message->ops[n].is_predicted && message->ops[n].predicted != shim->results[n];
    shim->owes_answer = true;
    return NULL;
}

const char *gpu_shim_take(struct gpu_shim *shim, const struct message *message)
{
    if (shim->has_ended || shim->owes_answer || message->kind > MESSAGE_END ||
        (message->kind != MESSAGE_START && !shim->gpu.nano.table))
        return "A message has come out of its turn.";
    if (message->kind == MESSAGE_START)
        return start(shim, message);
    if (shim->is_astray)
        return NULL;
    if (message->kind != MESSAGE_END)
        return keep_and_carry_out(shim, message);
    gpu_shim_close(shim);
    shim->result_count = 0;
    shim->has_ended = shim->owes_answer = true;
    return NULL;
}

void gpu_shim_give(struct gpu_shim *shim, struct message *message)
{
    message->number = 0;
    message->kind = MESSAGE_MEMORY;
    if ((message->size = gpu_changed_pages(&shim->gpu, message->bytes)))
        return;
    message->kind = MESSAGE_ANSWER;
    message->size = shim->result_count * sizeof(shim->results[0]);
    memcpy(message->words, shim->results, message->size);
    shim->owes_answer = false;
}

void gpu_shim_close(struct gpu_shim *shim)
{
    gpu_release(&shim->gpu);
    forget_from(shim, &shim->journal);
}
