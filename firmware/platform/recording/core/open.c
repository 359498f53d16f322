// SPDX-License-Identifier: Apache-2.0
// Finds the sections, then has their records checked.
#include "recording.h"
#include "rules.h"

static const uint32_t most_records[RECORDING_SECTIONS] = {
    [RECORDING_STRINGS] = 1u << 28, [RECORDING_PROPERTIES] = 1024,  [RECORDING_BANKS] = 255,
    [RECORDING_SOURCES] = 1u << 20, [RECORDING_VARIABLES] = 65535,  [RECORDING_BUFFERS] = 65535,
    [RECORDING_TERMS] = 1u << 20,   [RECORDING_CONSTRAINTS] = 1024, [RECORDING_EVENTS] = 1u << 24,
    [RECORDING_SPANS] = 1u << 24,   [RECORDING_DUMPS] = 1u << 18,   [RECORDING_PACKED] = 1u << 31,
};

static enum recording_fault read_header(struct recording *recording, size_t size, size_t *offset)
{
    struct recording_header header;
    size_t magic_bytes = size < sizeof(header.magic) ? size : sizeof(header.magic);

    *offset = 0;
    if (size && __builtin_memcmp(recording->bytes, RECORDING_MAGIC, magic_bytes))
        return RECORDING_FAULT_MAGIC;
    *offset = size;
    if (size < sizeof(header))
        return RECORDING_FAULT_TRUNCATED;
    __builtin_memcpy(&header, recording->bytes, sizeof(header));
    *offset = offsetof(struct recording_header, version);
    if (header.version != RECORDING_VERSION)
        return RECORDING_FAULT_VERSION;
    for (size_t section = 0; section < RECORDING_SECTIONS; section++) {
        *offset = offsetof(struct recording_header, sections) + section * sizeof(*header.sections);
        if (header.sections[section].count > most_records[section])
            return RECORDING_FAULT_LIMIT;
        recording->count[section] = header.sections[section].count;
    }
    return RECORDING_OK;
}

static enum recording_fault find_sections(struct recording *recording, size_t size, size_t *offset)
{
    size_t end = sizeof(struct recording_header);

    *offset = size;
    for (size_t section = 0; section < RECORDING_SECTIONS; section++) {
        // The limits keep this within 32 bits.
        size_t bytes = (size_t)recording->count[section] * recording_record_bytes[section];

        bytes += -bytes % RECORDING_ALIGNMENT;
        if (bytes > size - end)
            return RECORDING_FAULT_TRUNCATED;
        recording->section[section] = recording->bytes + end;
        end += bytes;
    }
    if (end == size)
        return RECORDING_OK;
    *offset = end;
    recording->trailer = recording->bytes + end;
    if (size - end != sizeof(struct recording_trailer) ||
        __builtin_memcmp(recording->trailer, RECORDING_TRAILER_MAGIC,
                         sizeof(RECORDING_TRAILER_MAGIC) - 1))
        return RECORDING_FAULT_TRAILER;
    return RECORDING_OK;
}

enum recording_fault recording_open(struct recording *recording, const void *bytes, size_t size,
                                    size_t *offset)
{
    enum recording_fault fault;

    *recording = (struct recording){.bytes = bytes};
    fault = read_header(recording, size, offset);
    if (!fault)
        fault = find_sections(recording, size, offset);
    if (!fault)
        fault = recording_check_records(recording, offset);
    if (fault)
        *recording = (struct recording){0};
    return fault;
}
