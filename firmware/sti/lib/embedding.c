// SPDX-License-Identifier: Apache-2.0
/* The word table is most of a model, and an input needs a few rows of it. */
#include "engine.h"

#include <string.h>

#define VERIFIED_ROWS 1024

enum { GAIN, BIAS, FIRST_SEGMENT };

static enum sti_status check_row(const struct model *model, const uint8_t *row)
{
    uint32_t size = model->header->hidden * sizeof(float), stated;
    memcpy(&stated, row + size, sizeof stated);
    return checksum(row, size) == stated ? STI_OK : fail_as_damaged("its embeddings");
}

static enum sti_status read_rows(const struct model *model, struct job *job, uint64_t table,
                                 uint64_t first, uint64_t count, struct block *block)
{
    size_t size = model_row_bytes(model);
    enum sti_status status = job_read(job, table + first * size, count * size, block);
    for (uint64_t row = 0; row < count && status == STI_OK; row++)
        status = check_row(model, block->bytes + row * size);
    if (status != STI_OK)
        block_free(block);
    return status;
}

static enum sti_status sum_rows(struct sti *engine, struct job *job,
                                const struct sti_tokens *tokens, struct block *read)
{
    const struct model *model = &engine->model;
    const struct file_header *header = model->header;
    size_t size = model_row_bytes(model);
    bool held = engine->words.bytes;
    if (!held)
        TRY(read_rows(model, job, header->positions_offset, 0, tokens->count, read));
    const uint8_t *positions = held ? engine->positions.bytes : read->bytes;
    for (uint32_t token = 0; token < tokens->count; token++)
        memcpy(row_of(engine->space.hidden.rows, token), positions + token * size,
               header->hidden * sizeof(float));

    for (uint32_t token = 0; token < tokens->count; token++) {
        if (!held)
            TRY(read_rows(model, job, header->words_offset, tokens->ids[token], 1, read));
        const uint8_t *word = held ? engine->words.bytes + tokens->ids[token] * size : read->bytes;
        engine->kernels->add(row_of(engine->space.hidden.rows, token), (const float *)word,
                             header->hidden);
    }
    return STI_OK;
}

enum sti_status embedding_look_up(struct sti *engine, struct job *job,
                                  const struct sti_tokens *tokens)
{
    TRY(workspace_fit(&engine->space, engine->model.header, engine->workers, tokens->count));
    struct block read = {0};
    enum sti_status status = sum_rows(engine, job, tokens, &read);
    block_free(&read);
    return status;
}

void embedding_normalise(struct sti *engine, const struct sti_tokens *tokens)
{
    const struct file_header *header = engine->model.header;
    const float *vectors = (const float *)engine->embedding_norm.bytes;
    uint32_t hidden = header->hidden;
    for (uint32_t token = 0; token < tokens->count; token++) {
        float *row = row_of(engine->space.hidden.rows, token);
        uint32_t segment = header->segments > 1 && token >= tokens->second_at;
        if (header->segments)
            engine->kernels->add(row, vectors + (FIRST_SEGMENT + segment) * hidden, hidden);
        engine->kernels->normalise(row, hidden, vectors + GAIN * hidden, vectors + BIAS * hidden,
                                   header->norm_epsilon);
        engine->kernels->quantise(&engine->space.hidden, token);
    }
}

enum sti_status embedding_adopt(struct sti *engine, struct job *job)
{
    const struct model *model = &engine->model;
    const struct file_header *header = model->header;
    if (!engine->plan.holds_embeddings) {
        block_free(&engine->words);
        block_free(&engine->positions);
    } else if (!engine->words.bytes) {
        TRY(read_rows(model, job, header->positions_offset, 0, header->max_tokens,
                      &engine->positions));
        TRY(read_rows(model, job, header->words_offset, 0, header->vocabulary, &engine->words));
    }
    return STI_OK;
}

enum sti_status embedding_verify(const struct sti *engine, struct job *job)
{
    const struct model *model = &engine->model;
    const struct file_header *header = model->header;
    struct block read = {0};
    TRY(read_rows(model, job, header->positions_offset, 0, header->max_tokens, &read));
    for (uint32_t row = 0; row < header->vocabulary; row += VERIFIED_ROWS)
        TRY(read_rows(model, job, header->words_offset, row,
                      MIN(VERIFIED_ROWS, header->vocabulary - row), &read));
    block_free(&read);
    return STI_OK;
}
