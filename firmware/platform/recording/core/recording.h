// SPDX-License-Identifier: Apache-2.0
// Reads a recording in place, with no allocation and at any alignment. The format, and so the
// meaning of every field here, is in docs/formats/recording-format.md.
//
// Everything relies on what recording_open() checked, so the bytes must not change afterwards:
// the secure world first copies them out of shared memory.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "recording_layout.h"

enum recording_fault {
    RECORDING_OK,
    RECORDING_FAULT_MAGIC,
    RECORDING_FAULT_TRUNCATED,
    RECORDING_FAULT_VERSION,
    RECORDING_FAULT_LIMIT,
    RECORDING_FAULT_TRAILER,
    RECORDING_FAULT_STRING,
    RECORDING_FAULT_UNKNOWN,
    RECORDING_FAULT_REFERENCE,
    RECORDING_FAULT_EXPRESSION,
    RECORDING_FAULT_RANGE,
    RECORDING_FAULT_ORDER,
};

enum recording_signature {
    RECORDING_UNSIGNED,
    RECORDING_TRUSTED,
    RECORDING_UNKNOWN_KEY,
    RECORDING_INVALID_SIGNATURE,
};

struct recording {
    const uint8_t *bytes;
    const uint8_t *trailer; // NULL if it is unsigned
    const uint8_t *section[RECORDING_SECTIONS];
    uint32_t count[RECORDING_SECTIONS];
};

// Checks all but the checksums, the dumps' contents and the signature, in one pass. On a fault,
// `*offset` says where it is, and `recording` is left with no records.
enum recording_fault recording_open(struct recording *recording, const void *bytes, size_t size,
                                    size_t *offset);

// Each copies out record `index`, counted from 0, or returns false if there is none. A ref less
// one is an index, and so a ref of 0 gives false.
#define RECORDING_GETTER(name, SECTION)                                                            \
    static inline bool recording_get_##name(const struct recording *recording, uint32_t index,     \
                                            struct recording_##name *record)                       \
    {                                                                                              \
        if (index >= recording->count[RECORDING_##SECTION])                                        \
            return false;                                                                          \
        __builtin_memcpy(record,                                                                   \
                         recording->section[RECORDING_##SECTION] + index * sizeof(*record),        \
                         sizeof(*record));                                                         \
        return true;                                                                               \
    }

bool recording_get(const struct recording *recording, enum recording_section section,
                   uint32_t index, void *record);

RECORDING_GETTER(property, PROPERTIES)
RECORDING_GETTER(bank, BANKS)
RECORDING_GETTER(source, SOURCES)
RECORDING_GETTER(variable, VARIABLES)
RECORDING_GETTER(buffer, BUFFERS)
RECORDING_GETTER(term, TERMS)
RECORDING_GETTER(constraint, CONSTRAINTS)
RECORDING_GETTER(event, EVENTS)
RECORDING_GETTER(span, SPANS)
RECORDING_GETTER(dump, DUMPS)

// The text of a record's str, or "" if it lies outside the strings.
const char *recording_string(const struct recording *recording, recording_str str);

// The first value of this property, or NULL.
const char *recording_find_property(const struct recording *recording, const char *key);

bool recording_is_expression(const struct recording *recording, uint64_t ref);

// `values` has one for each variable, by index. Fails on a division by 0, or if `ref` is to no
// expression, and then leaves `*result` alone.
bool recording_evaluate(const struct recording *recording, uint64_t ref, const uint64_t *values,
                        uint64_t *result);

// Replaces the event's address, value and extent, where they are expressions, with their values.
// Opening could not check those: the caller must hold them against the bank or the buffer.
bool recording_resolve(const struct recording *recording, struct recording_event *event,
                       const uint64_t *values);

// Unpacks dump `index` into `out`. Fails if there is none, if it is larger than `capacity`, or if
// it does not unpack to its size. Needs liblz4.
bool recording_unpack(const struct recording *recording, uint32_t index, void *out,
                      size_t capacity);

// `keys` is `key_count` trusted public keys, end to end. Needs libsodium, but no sodium_init().
enum recording_signature recording_check_signature(const struct recording *recording,
                                                   const uint8_t *keys, size_t key_count);
