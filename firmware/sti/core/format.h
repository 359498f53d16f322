// SPDX-License-Identifier: Apache-2.0
/* The shard file as it lies on storage. docs/formats/sti-format.md describes it. */
#ifndef STI_FORMAT_H
#define STI_FORMAT_H

#include "common.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file is read in place");

#define FORMAT_MAGIC "STISHARD"
#define FORMAT_VERSION 1
#define FORMAT_ALIGNMENT 64 /* of every extent, and of every array in a shard */
#define DIMENSION_STEP 32   /* every matrix's rows and columns are a multiple of this */
#define MAX_DIMENSION 8192

struct extent {
    uint64_t offset;
    uint32_t size, checksum;
};

struct file_header {
    char magic[8];
    uint32_t version;
    uint32_t checksum; /* of the rest of the index, which this header begins */
    uint32_t index_bytes;
    uint32_t layers, heads, hidden, neurons /* in a shard */, labels;
    uint32_t vocabulary, max_tokens, segments;
    uint32_t dense_activation;
    float norm_epsilon;
    uint32_t width_count, widths[STI_MAX_SHARDS];
    uint32_t fidelity_count, bits[STI_MAX_FIDELITIES];
    uint32_t reserved;
    uint64_t file_bytes;
    uint64_t words_offset, positions_offset; /* rows of `hidden` floats, each with its checksum */
    struct extent tokenizer, label_names, embedding_norm, classifier;
};

enum dense_activation { DENSE_RELU, DENSE_TANH };

/* A shard's matrices that read the hidden state serve every width. Those that write it do not. */
enum half { READING_HALF, WRITING_HALF, HALVES };

/* The index goes on with one of these for each width and layer, and then the importances. */
struct layer_entry {
    struct extent norms;
    struct extent head; /* the classifier of the submodel that ends here */
    struct sti_quality quality[STI_MAX_FIDELITIES];
    struct extent shards[STI_MAX_FIDELITIES][STI_MAX_SHARDS][HALVES];
};

/* A layer's `norms` has these, of `hidden` floats each, for attention and then for the FFN. */
enum norm_vector { OUTPUT_BIAS, NORM_GAIN, NORM_BIAS, NORM_VECTORS };

enum pooling { POOL_FIRST, POOL_MEAN };

struct head {
    uint32_t pooling;
    float values[]; /* a bias for each label, then a row of `hidden` weights for each */
};

struct outlier {
    uint16_t row, column;
    float excess; /* what the weight has beyond its dictionary entry */
};

#define DICTIONARY_BYTES 64
/* Entries are below twice this, so that 16 bits hold 8, 4 or 2 of their products with a byte. */
#define DICTIONARY_ZERO(bits) ((bits) <= 3 ? 16 : (bits) == 4 ? 32 : 64)
#define PRODUCTS_IN_16_BITS(bits) (128 / DICTIONARY_ZERO(bits))
#define PANEL_ROWS 16
#define GROUP_COLUMNS 32

#endif
