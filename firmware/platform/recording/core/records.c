// SPDX-License-Identifier: Apache-2.0
#include "recording.h"

const uint8_t recording_record_bytes[RECORDING_SECTIONS] = {
    [RECORDING_STRINGS] = 1,
    [RECORDING_PROPERTIES] = sizeof(struct recording_property),
    [RECORDING_BANKS] = sizeof(struct recording_bank),
    [RECORDING_SOURCES] = sizeof(struct recording_source),
    [RECORDING_VARIABLES] = sizeof(struct recording_variable),
    [RECORDING_BUFFERS] = sizeof(struct recording_buffer),
    [RECORDING_TERMS] = sizeof(struct recording_term),
    [RECORDING_CONSTRAINTS] = sizeof(struct recording_constraint),
    [RECORDING_EVENTS] = sizeof(struct recording_event),
    [RECORDING_SPANS] = sizeof(struct recording_span),
    [RECORDING_DUMPS] = sizeof(struct recording_dump),
    [RECORDING_PACKED] = 1,
};

bool recording_get(const struct recording *recording, enum recording_section section,
                   uint32_t index, void *record)
{
    size_t size = recording_record_bytes[section];

    if (index >= recording->count[section])
        return false;
    __builtin_memcpy(record, recording->section[section] + index * size, size);
    return true;
}

const char *recording_string(const struct recording *recording, recording_str str)
{
    if (str >= recording->count[RECORDING_STRINGS])
        return "";
    return (const char *)recording->section[RECORDING_STRINGS] + str;
}

static bool strings_equal(const char *a, const char *b)
{
    for (; *a == *b; a++, b++)
        if (!*a)
            return true;
    return false;
}

const char *recording_find_property(const struct recording *recording, const char *key)
{
    struct recording_property property;

    for (uint32_t index = 0; recording_get_property(recording, index, &property); index++)
        if (strings_equal(recording_string(recording, property.key), key))
            return recording_string(recording, property.value);
    return NULL;
}

bool recording_is_expression(const struct recording *recording, uint64_t ref)
{
    struct recording_term before;

    if (!ref || ref > recording->count[RECORDING_TERMS])
        return false;
    return !recording_get_term(recording, (uint32_t)ref - 2, &before) ||
           before.op == RECORDING_OP_END;
}
