// SPDX-License-Identifier: Apache-2.0
/* Opening an engine, and what it tells of its model. */
#include "engine.h"

#include <stdlib.h>
#include <string.h>

#define SLOWEST_FLASH_MB_S 0.01

static enum sti_status choose_kernels(struct sti *engine, const char *name)
{
    char known[80] = "";
    for (uint32_t nth = 0; (engine->kernels = kernels_supported(nth)); nth++) {
        if (!name || !strcmp(name, engine->kernels->name))
            return STI_OK;
        strcat(strcat(known, nth ? ", " : ""), engine->kernels->name);
    }
    return fail(STI_BAD_INPUT, "This CPU has no such kernels. Give one of: %s.", known);
}

static enum sti_status read_index(struct sti *engine, struct job *job)
{
    uint64_t file_bytes = engine->flash.file_bytes;
    size_t start = MIN(file_bytes, sizeof(struct file_header));
    uint32_t size;
    TRY(job_read(job, 0, start, &engine->index));
    TRY(model_index_size(engine->index.bytes, start, file_bytes, &size));
    struct file_header first = *(const struct file_header *)engine->index.bytes;
    TRY(job_read(job, 0, size, &engine->index));
    if (memcmp(&first, engine->index.bytes, sizeof first))
        return fail(STI_BAD_FILE, "The shard file is being written. Try again when it is whole.");
    return model_parse(engine->index.bytes, &engine->model);
}

/* Each ends in a NUL. */
static enum sti_status read_labels(struct sti *engine, struct job *job)
{
    const struct file_header *header = engine->model.header;
    TRY(job_load(job, header->label_names, "its labels", &engine->label_names));
    const char *next = (const char *)engine->label_names.bytes;
    const char *end = next + header->label_names.size;
    for (uint32_t label = 0; label < header->labels; label++, next++) {
        engine->labels[label] = next;
        if (!(next = memchr(next, 0, end - next)))
            return fail_as_damaged("its labels");
    }
    return STI_OK;
}

static enum sti_status start(struct sti *engine, const char *path,
                             const struct sti_options *options)
{
    TRY(flash_open(&engine->flash, path, options->flash_mb_s));
    if (options->threads > STI_MAX_THREADS)
        return fail(STI_BAD_INPUT, "That is too many threads. Give up to %d.", STI_MAX_THREADS);
    if (options->flash_mb_s != 0 && !(options->flash_mb_s >= SLOWEST_FLASH_MB_S))
        return fail(STI_BAD_INPUT, "No flash is so slow. Give at least %g MB/s, or 0 for no limit.",
                    SLOWEST_FLASH_MB_S);
    TRY(choose_kernels(engine, options->kernels));
    engine->workers = MAX(options->threads, 1);
    TRY(pool_start(engine->workers, &engine->pool));

    struct job job = job_begin(&engine->flash);
    TRY(read_index(engine, &job));
    const struct file_header *header = engine->model.header;
    TRY(read_labels(engine, &job));
    TRY(job_load(&job, header->embedding_norm, "its embeddings", &engine->embedding_norm));
    TRY(job_load(&job, header->tokenizer, "its vocabulary", &engine->vocabulary));
    job_end(&job);
    return tokenizer_init(&engine->tokenizer, engine->vocabulary.bytes, header->tokenizer.size,
                          header->vocabulary);
}

enum sti_status sti_open(const char *path, const struct sti_options *options, struct sti **engine)
{
    static const struct sti_options defaults;
    if (!(*engine = calloc(1, sizeof **engine)))
        return fail_for_memory();
    enum sti_status status = start(*engine, path, options ? options : &defaults);
    if (status != STI_OK) {
        sti_close(*engine);
        *engine = NULL;
    }
    return status;
}

void sti_close(struct sti *engine)
{
    if (!engine)
        return;
    struct block *blocks[] = {&engine->index,          &engine->vocabulary, &engine->label_names,
                              &engine->embedding_norm, &engine->head,       &engine->words,
                              &engine->positions};
    for (size_t n = 0; n < COUNT_OF(blocks); n++)
        block_free(blocks[n]);
    for (uint32_t layer = 0; layer < STI_MAX_LAYERS; layer++)
        weights_free(&engine->layers[layer]);
    tokenizer_free(&engine->tokenizer);
    workspace_free(&engine->space);
    pool_stop(engine->pool);
    flash_close(&engine->flash);
    free(engine);
}

void sti_describe(const struct sti *engine, struct sti_info *info)
{
    const struct file_header *header = engine->model.header;
    *info = (struct sti_info){
        .layers = header->layers,
        .heads = header->heads,
        .hidden = header->hidden,
        .max_tokens = header->max_tokens,
        .labels = header->labels,
        .width_count = header->width_count,
        .fidelity_count = header->fidelity_count,
        .kernels = engine->kernels->name,
        .threads = engine->workers,
        .flash_mb_s = engine->flash.mb_s,
        .direct_io = engine->flash.direct,
    };
    memcpy(info->widths, header->widths, sizeof info->widths);
    memcpy(info->bits, header->bits, sizeof info->bits);
}

const char *sti_label(const struct sti *engine, uint32_t label)
{
    return label < engine->model.header->labels ? engine->labels[label] : NULL;
}

float sti_importance(const struct sti *engine, uint32_t layer, uint32_t shard)
{
    const struct file_header *header = engine->model.header;
    bool exists = layer < header->layers && shard < header->heads;
    return exists ? engine->model.importance[layer * header->heads + shard] : 0;
}

const struct sti_quality *sti_quality(const struct sti *engine, uint32_t depth, uint32_t width,
                                      uint32_t bits)
{
    const struct model *model = &engine->model;
    int fidelity = model_fidelity(model, bits);
    if (depth - 1 >= model->header->layers || model_width_index(model, width) < 0 || fidelity < 0)
        return NULL;
    return &model_entry(model, width, depth - 1)->quality[fidelity];
}

enum sti_status sti_tokenize(const struct sti *engine, const struct sti_text *text,
                             struct sti_tokens *tokens)
{
    return tokenizer_encode(&engine->tokenizer, text, engine->model.header->max_tokens, tokens);
}
