// SPDX-License-Identifier: Apache-2.0
// The records of a recording. Each structure is laid out exactly as in the file.
#pragma once

#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Records are copied as they lie in the file, which is little-endian."
#endif

#define RECORDING_MAGIC "BYREC\r\n\x1a"
#define RECORDING_VERSION 1
#define RECORDING_ALIGNMENT 8
#define RECORDING_TIME_MAX_NS ((UINT64_C(1) << 53) - 1)
#define RECORDING_DUMP_MAX_BYTES (UINT32_C(16) << 20)
#define RECORDING_UNPACKED_MAX_BYTES (UINT64_C(4) << 30)
#define RECORDING_TERMS_MAX 64
#define RECORDING_STACK_MAX 16

#define RECORDING_TRAILER_MAGIC "SIGNED\0\0"
#define RECORDING_KEY_BYTES 32

typedef uint32_t recording_str;

enum recording_section {
    RECORDING_STRINGS,
    RECORDING_PROPERTIES,
    RECORDING_BANKS,
    RECORDING_SOURCES,
    RECORDING_VARIABLES,
    RECORDING_BUFFERS,
    RECORDING_TERMS,
    RECORDING_CONSTRAINTS,
    RECORDING_EVENTS,
    RECORDING_SPANS,
    RECORDING_DUMPS,
    RECORDING_PACKED,
    RECORDING_SECTIONS,
};

enum recording_kind {
    RECORDING_READ = 1,
    RECORDING_WRITE,
    RECORDING_POLL,
    RECORDING_WAIT_IRQ,
    RECORDING_DELAY,
    RECORDING_DMA_ALLOC,
    RECORDING_RANDOM,
    RECORDING_TIMESTAMP,
    RECORDING_PAGE_TABLE,
    RECORDING_MAP,
    RECORDING_UNMAP,
    RECORDING_UPLOAD,
    RECORDING_COPY_IN,
    RECORDING_COPY_OUT,
    RECORDING_MARK,
};

enum recording_flag {
    RECORDING_ADDRESS_IS_EXPRESSION = 1,
    RECORDING_VALUE_IS_EXPRESSION = 2,
    RECORDING_EXTENT_IS_EXPRESSION = 4,
    RECORDING_REPEAT = 8,
    RECORDING_NOT_REPLAYED = 16,
    RECORDING_INFERRED = 32,
    RECORDING_IN_INTERRUPT = 64,
    RECORDING_IN_SOFTIRQ = 128,
    RECORDING_ALL_FLAGS = 255,
};

enum recording_operator {
    RECORDING_OP_END,
    RECORDING_OP_CONSTANT,
    RECORDING_OP_VARIABLE,
    RECORDING_OP_INVERT,
    RECORDING_OP_NOT,
    RECORDING_OP_ADD,
    RECORDING_OP_SUBTRACT,
    RECORDING_OP_MULTIPLY,
    RECORDING_OP_DIVIDE,
    RECORDING_OP_REMAINDER,
    RECORDING_OP_AND,
    RECORDING_OP_OR,
    RECORDING_OP_XOR,
    RECORDING_OP_SHIFT_LEFT,
    RECORDING_OP_SHIFT_RIGHT,
    RECORDING_OP_EQUAL,
    RECORDING_OP_NOT_EQUAL,
    RECORDING_OP_LESS,
    RECORDING_OP_AT_MOST,
    RECORDING_OP_GREATER,
    RECORDING_OP_AT_LEAST,
    RECORDING_OP_BOTH,
    RECORDING_OP_EITHER,
};

enum recording_role { RECORDING_INPUT = 1, RECORDING_OUTPUT, RECORDING_SYNCED };

enum recording_permission {
    RECORDING_MAY_READ = 1,
    RECORDING_MAY_WRITE = 2,
    RECORDING_MAY_EXECUTE = 4,
};

enum recording_span_kind {
    RECORDING_JOB = 1,
    RECORDING_REQUEST,
    RECORDING_INTERRUPT,
    RECORDING_WAIT,
    RECORDING_PHASE,
    RECORDING_COMMIT,
    RECORDING_SPECULATION,
};

enum recording_span_flag { RECORDING_UNFINISHED = 1 };

enum recording_codec { RECORDING_STORED, RECORDING_LZ4 };

struct recording_header {
    uint8_t magic[8];
    uint32_t version, checksum;
    struct {
        uint32_t count, checksum;
    } sections[RECORDING_SECTIONS];
};

struct recording_property {
    recording_str key, value;
};

struct recording_bank {
    recording_str block, device;
    uint64_t base, size;
};

struct recording_source {
    recording_str function, caller, file;
    uint32_t line;
};

struct recording_variable {
    recording_str name;
    uint32_t event;
    uint64_t recorded;
};

struct recording_buffer {
    recording_str name;
    uint32_t role;
    uint64_t address, size;
};

struct recording_term {
    uint32_t op, pad;
    uint64_t operand;
};

struct recording_constraint {
    uint32_t expression, source;
};

struct recording_event {
    uint64_t time_ns, address, value, extent;
    uint32_t constraint, timeout_us, link, source, line;
    uint16_t variable, flags;
    uint8_t kind, bank, width, pad;
    uint32_t more_pad;
};

struct recording_span {
    uint32_t first, last;
    recording_str label;
    uint8_t kind, flags;
    uint16_t pad;
};

struct recording_dump {
    uint32_t offset, packed_size, size, codec;
};

struct recording_trailer {
    uint8_t magic[8], key[RECORDING_KEY_BYTES], signature[64];
};

extern const uint8_t recording_record_bytes[RECORDING_SECTIONS];
