// SPDX-License-Identifier: Apache-2.0
// Whatever even an authentic cloud sends, the GPU stays within its own memory and is handed back.
#include <assert.h>
#include <string.h>

#include "../client/gpu_shim.h"
#include "fake_gpu.h"

static struct gpu_shim shim;
static struct message message;

static bool take(uint32_t kind, uint32_t number, const void *body, size_t size)
{
    message.kind = kind;
    message.number = number;
    memcpy(message.bytes, body, message.size = size);
    if (gpu_shim_take(&shim, &message))
        return false;
    while (shim.owes_answer)
        gpu_shim_give(&shim, &message);
    return true;
}

// Each message is a byte each of kind, number and size, and then its body.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const struct edit map = {EDIT_MAP, 4096, 8192};

    fake_power_on();
    memset(&shim, 0, offsetof(struct gpu_shim, unpacked));
    assert(take(MESSAGE_START, 0, &(uint32_t){size % 2}, sizeof(uint32_t)));
    assert(take(MESSAGE_MEMORY, 0, &map, sizeof(map)));
    while (size >= 3 && size - 3 >= bytes[2] && take(bytes[0], bytes[1], bytes + 3, bytes[2])) {
        size -= 3 + bytes[2];
        bytes += 3 + bytes[2];
    }
    gpu_shim_close(&shim);
    assert(!fake.is_held && !fake.allocations);
    return 0;
}
