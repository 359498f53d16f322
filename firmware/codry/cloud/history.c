// SPDX-License-Identifier: Apache-2.0
#include "history.h"

#include <string.h>

#define CONFIDENCE 3
#define MOST_MEMORIES 256

static const char magic[8] = "CODRYH1";

static struct memory {
    uint64_t key;
    uint64_t times; // in a row that it has returned these
    uint32_t results[MOST_OPS];
} memories[MOST_MEMORIES];
static size_t memory_count;

uint64_t hash_more(uint64_t hash, const void *bytes, size_t size)
{
    for (const uint8_t *next = bytes; size--; next++)
        hash = (hash ^ *next) * 0x100000001b3;
    return hash;
}

uint64_t history_key(const struct op *ops, size_t count, uint64_t place)
{
    for (const struct op *op = ops; op < ops + count; op++) {
        const uint32_t shape[] = {op->kind, op->bank, op->source, op->offset};

        place = hash_more(place, shape, sizeof(shape));
    }
    return place;
}

static struct memory *memory_of(uint64_t key)
{
    for (struct memory *each = memories; each < memories + memory_count; each++)
        if (each->key == key)
            return each;
    return NULL;
}

bool history_predict(uint64_t key, uint32_t results[MOST_OPS])
{
    const struct memory *memory = memory_of(key);

    if (!memory || memory->times < CONFIDENCE)
        return false;
    memcpy(results, memory->results, sizeof(memory->results));
    return true;
}

void history_learn(uint64_t key, const uint32_t results[MOST_OPS])
{
    struct memory *memory = memory_of(key);

    if (!memory && memory_count == MOST_MEMORIES)
        return;
    if (!memory)
        *(memory = &memories[memory_count++]) = (struct memory){.key = key};
    if (memcmp(memory->results, results, sizeof(memory->results)))
        memory->times = 0;
    memcpy(memory->results, results, sizeof(memory->results));
    memory->times += memory->times < CONFIDENCE;
}

bool history_read(FILE *file)
{
    char found[sizeof(magic)];

    memory_count = 0;
    if (!file)
        return true;
    if (fread(found, sizeof(found), 1, file) != 1 || memcmp(found, magic, sizeof(magic)))
        return false;

    size_t size = fread(memories, 1, sizeof(memories), file);

    if (size % sizeof(*memories) || fgetc(file) != EOF)
        return false;
    memory_count = size / sizeof(*memories);
    return true;
}

void history_write(FILE *file)
{
    fwrite(magic, sizeof(magic), 1, file);
    fwrite(memories, sizeof(*memories), memory_count, file);
}
