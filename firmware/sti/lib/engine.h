// SPDX-License-Identifier: Apache-2.0
/* The engine's state, and its parts' entry points. */
#ifndef STI_ENGINE_H
#define STI_ENGINE_H

#include "../core/tokenizer.h"
#include "pool.h"
#include "weights.h"
#include "workspace.h"

struct sti {
    struct flash flash;
    const struct kernels *kernels;
    uint32_t workers;
    struct pool *pool;
    struct workspace space;

    struct block index, vocabulary, label_names, embedding_norm;
    struct model model;
    struct tokenizer tokenizer;
    const char *labels[STI_MAX_LABELS];

    struct sti_plan plan; /* its depth is 0 if there is none */
    struct layer_weights layers[STI_MAX_LAYERS];
    struct block head;
    bool has_own_classifier;       /* the model's, and not one fitted to a submodel */
    struct block words, positions; /* whole tables, if the plan holds them */
};

/* Starts the hidden state of an input, and fits the workspace to it. */
enum sti_status embedding_look_up(struct sti *engine, struct job *job,
                                  const struct sti_tokens *tokens);
void embedding_normalise(struct sti *engine, const struct sti_tokens *tokens);

/* Reads the plan's tables if it holds them, and frees them if not. */
enum sti_status embedding_adopt(struct sti *engine, struct job *job);
enum sti_status embedding_verify(const struct sti *engine, struct job *job);

/* Takes the hidden state through a layer. Only the first `outputs` tokens come out. */
void layer_compute(struct sti *engine, const struct layer_weights *weights, uint32_t width,
                   uint32_t tokens, uint32_t outputs);

enum sti_status head_adopt(struct sti *engine, struct job *job);
/* How many tokens of the last layer the head reads. */
uint32_t head_inputs(const struct sti *engine, uint32_t tokens);
void head_compute(const struct sti *engine, uint32_t tokens, float *logits);

#endif
