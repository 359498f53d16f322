// SPDX-License-Identifier: Apache-2.0
// A Linux that makes any requests. It must never see the secret, and the trustlet never wrong
// bytes.
#include "trustlet.h"

static const uint8_t *next, *end;

static uint8_t byte(void)
{
    return next < end ? *next++ : 0;
}

static bool meddle(struct enigma_call *call)
{
    uint8_t plan = byte();

    for (int count = plan % 4; count; count--) {
        uint32_t block = byte() % 2 ? mock_block_of(call) + byte() % 4 : byte() * 3u;

        mock_request(mock.disk_count && plan & 4 ? mock.disks[0].name : call->disk, byte() % 7,
                     block,
                     plan & 8 ? mock_block_of(call) + byte() % 3 : call->references[byte() % 3]);
    }
    return plan > 240 && call->kind <= ENIGMA_CALL_SYNC;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint8_t found[MOST_BYTES];

    next = data, end = data + size;
    deploy(byte(), 2, 9000);
    add_library();
    mock.meddle = meddle;
    for (enum enigma_status status = ENIGMA_OK; !status && next < end;) {
        uint32_t file = byte() % 2, done;

        enigma_begin();
        scribble(file, byte() * 35, byte() * 20);
        status = enigma_read(file, 0, found, MOST_BYTES, &done);
        assert(status || (done == copies[file].size && !memcmp(found, copies[file].bytes, done)));
        if (!enigma_end() && byte() % 4 == 1)
            enigma_shuffle();
    }
    mock_reset(0);
    return 0;
}
