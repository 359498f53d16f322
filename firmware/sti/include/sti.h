// SPDX-License-Identifier: Apache-2.0
/*
 * STI: transformer inference to a deadline, streamed from storage.
 *
 *     sti_open, sti_measure, sti_make_plan, sti_adopt, sti_fill, then sti_classify for each text.
 *
 * When the deadline or the buffer changes, call sti_make_plan and sti_adopt again. Use an engine
 * from one thread at a time.
 */
#ifndef STI_H
#define STI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

#define STI_MAX_LAYERS 24
#define STI_MAX_SHARDS 16
#define STI_MAX_FIDELITIES 6
#define STI_MAX_LABELS 256
#define STI_MAX_TOKENS 512
#define STI_MAX_THREADS 64
#define STI_MAX_TEXT_BYTES (1u << 20)
#define STI_FULL_BITS 32

enum sti_status {
    STI_OK,
    STI_BAD_FILE,  /* not a shard file, of a later version, or damaged */
    STI_BAD_INPUT, /* a text, option, goal or plan */
    STI_SYSTEM,    /* no memory or thread, or a failed read */
};

/* Why this thread's last failed call failed, as a sentence or two. */
const char *sti_error(void);

struct sti;

struct sti_options {
    uint32_t threads;    /* that compute; 0 means 1 */
    double flash_mb_s;   /* reads are slowed to this many million bytes a second; 0 for no limit */
    const char *kernels; /* a name from sti_kernels, or NULL for the best */
};

/* The name of the nth best set of kernels that this CPU can run, or NULL after the last. */
const char *sti_kernels(uint32_t nth);

enum sti_status sti_open(const char *path, const struct sti_options *options, struct sti **engine);
void sti_close(struct sti *engine);

struct sti_info {
    uint32_t layers, heads, hidden, max_tokens, labels;
    uint32_t width_count, widths[STI_MAX_SHARDS];      /* shards a layer, rising to `heads` */
    uint32_t fidelity_count, bits[STI_MAX_FIDELITIES]; /* rising to STI_FULL_BITS */
    const char *kernels;
    uint32_t threads;
    double flash_mb_s;
    bool direct_io; /* else the file system has none, and the page cache is dropped after reads */
};

/* On held-out training data. */
struct sti_quality {
    float divergence; /* mean Kullback-Leibler divergence from the whole model's answers */
    float accuracy;
};

void sti_describe(const struct sti *engine, struct sti_info *info);
const char *sti_label(const struct sti *engine, uint32_t label);
/* The mean squared change of the logits when this shard alone has the fewest bits. */
float sti_importance(const struct sti *engine, uint32_t layer, uint32_t shard);
/* Of a submodel whose shards all have these bits. NULL if the file has no such submodel. */
const struct sti_quality *sti_quality(const struct sti *engine, uint32_t depth, uint32_t width,
                                      uint32_t bits);

/* Reads the whole file, and checks every checksum. Other calls check what they read. */
enum sti_status sti_verify(struct sti *engine);

/* One sentence, or a pair, in UTF-8. Special tokens' names, such as [SEP], are plain text. */
struct sti_text {
    const char *first, *second; /* `second` may be NULL */
    size_t first_bytes, second_bytes;
};

struct sti_tokens {
    uint32_t count;
    uint32_t second_at; /* where the second sentence starts, or `count` */
    bool truncated;     /* to the model's limit, the longer sentence first */
    uint32_t ids[STI_MAX_TOKENS];
};

enum sti_status sti_tokenize(const struct sti *engine, const struct sti_text *text,
                             struct sti_tokens *tokens);

/* What this device takes. It is plain data, and may be stored for as long as sti_fits holds. */
struct sti_profile {
    uint32_t seal; /* a checksum of the rest, and of the model, kernels, threads and flash speed */
    uint32_t tokens;
    int64_t embedding_ns;
    int64_t read_ns_per_mib[STI_MAX_FIDELITIES];
    /* What reading takes from computing, when there is no core to spare for it. */
    int64_t reader_cpu_ns_per_mib[STI_MAX_FIDELITIES];
    int64_t layer_ns[STI_MAX_SHARDS][STI_MAX_FIDELITIES]; /* by place in `widths` and `bits` */
};

/* Takes seconds. `tokens` is the longest input that plans should meet their deadline for. */
enum sti_status sti_measure(struct sti *engine, uint32_t tokens, struct sti_profile *profile);
bool sti_fits(const struct sti *engine, uint32_t tokens, const struct sti_profile *profile);

/* All but the first are baselines, which give every shard the goal's bits. */
enum sti_method {
    STI_ELASTIC,
    STI_LOAD_THEN_EXECUTE,
    STI_STANDARD_PIPELINE,
    STI_PRELOAD_ALL,
};

struct sti_goal {
    enum sti_method method;
    int64_t deadline_ns;
    uint64_t buffer_bytes;  /* for STI_ELASTIC: shards kept between inferences */
    uint64_t working_bytes; /* for STI_ELASTIC: a limit on shards in flight; 0 for none */
    uint32_t bits;          /* for the baselines */
};

struct sti_plan {
    uint32_t depth, width;
    uint8_t bits[STI_MAX_LAYERS][STI_MAX_SHARDS];
    uint32_t preloaded;    /* this many shards, counted from the bottom layer, stay in memory */
    bool serial;           /* nothing is computed until everything is read */
    bool holds_embeddings; /* else each token's row is read when it is needed */
    /* The rest is a forecast, which sti_adopt ignores. */
    bool meets_deadline;
    int64_t predicted_ns;
    int64_t budgets_ns[STI_MAX_LAYERS]; /* each layer's accumulated IO budget that is left */
    uint64_t buffer_bytes, streamed_bytes, working_bytes;
};

/* The most faithful plan that meets the goal, or else the quickest, without `meets_deadline`. */
enum sti_status sti_make_plan(const struct sti *engine, const struct sti_profile *profile,
                              const struct sti_goal *goal, struct sti_plan *plan);

/*
 * Completes a plan whose depth, width and bits are chosen: what is preloaded, and the forecast.
 * With no profile there are no times in it, and it counts as meeting its deadline.
 */
enum sti_status sti_complete_plan(const struct sti *engine, const struct sti_profile *profile,
                                  const struct sti_goal *goal, struct sti_plan *plan);

/* Shards in memory that this plan preloads too are kept. After a failure there is no plan. */
enum sti_status sti_adopt(struct sti *engine, const struct sti_plan *plan);

/* Reads what the buffer lacks. Without this, the next inference streams those and keeps them. */
enum sti_status sti_fill(struct sti *engine);

/* Counted from the call. Both are 0 if nothing happened. */
struct sti_span {
    int64_t start_ns, end_ns;
};

struct sti_result {
    uint32_t label, tokens;
    bool truncated;
    float logits[STI_MAX_LABELS];
    int64_t latency_ns, io_ns, compute_ns;
    int64_t stall_ns; /* spent waiting for storage */
    uint64_t read_bytes;
    struct sti_span embedding_io, io[STI_MAX_LAYERS], compute[STI_MAX_LAYERS];
};

/* The logits depend on the plan's depth, width and bits, and not on kernels, threads or timing. */
enum sti_status sti_classify(struct sti *engine, const struct sti_text *text,
                             struct sti_result *result);

#pragma GCC visibility pop

#endif
