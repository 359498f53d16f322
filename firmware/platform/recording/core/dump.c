// SPDX-License-Identifier: Apache-2.0
#include <lz4.h>

#include "recording.h"

bool recording_unpack(const struct recording *recording, uint32_t index, void *out, size_t capacity)
{
    struct recording_dump dump;
    const char *packed;

    if (!recording_get_dump(recording, index, &dump) || dump.size > capacity)
        return false;
    packed = (const char *)recording->section[RECORDING_PACKED] + dump.offset;
    if (dump.codec == RECORDING_STORED) {
        __builtin_memcpy(out, packed, dump.size);
        return true;
    }
    return dump.packed_size <= LZ4_COMPRESSBOUND(RECORDING_DUMP_MAX_BYTES) &&
           LZ4_decompress_safe(packed, out, (int)dump.packed_size, (int)dump.size) ==
               (int)dump.size;
}
