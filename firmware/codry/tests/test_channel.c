// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <string.h>

#include "channel.h"

static struct message sent = {.size = 9, .kind = MESSAGE_COMMIT, .bytes = "a secret"}, got;
static uint8_t frame[MOST_FRAME_BYTES], second[MOST_FRAME_BYTES];
static struct channel cloud, client;

static struct party party_of(bool is_cloud, uint8_t identity, uint8_t ephemeral)
{
    return (struct party){is_cloud, key_pair_from((uint8_t[KEY_BYTES]){identity}),
                          key_pair_from((uint8_t[KEY_BYTES]){ephemeral})};
}

// The client takes the cloud for the one whose identity has the seed 1.
static size_t connect_and_seal(uint8_t clouds_identity, uint8_t clients_ephemeral)
{
    const struct party near = party_of(false, 3, clients_ephemeral), due = party_of(true, 1, 2);
    const struct party far = party_of(true, clouds_identity, 2);

    assert(channel_agree(&cloud, &far, near.identity.public_key, near.ephemeral.public_key));
    assert(channel_agree(&client, &near, due.identity.public_key, far.ephemeral.public_key));
    return channel_seal(&cloud, &sent, frame);
}

int main(void)
{
    size_t size = connect_and_seal(1, 4);
    const struct channel fresh = client;

    assert(!memmem(frame, size, "secret", 6));
    assert(channel_open(&client, frame, size, &got) && got.size == 9 && got.kind == sent.kind);
    assert(!strcmp((char *)got.bytes, "a secret"));
    assert(!channel_open(&client, frame, size, &got)); // twice
    assert(!channel_open(&cloud, frame, size, &got));  // sent back

    client = fresh;
    assert(!channel_open(&client, second, channel_seal(&cloud, &sent, second), &got)); // too soon
    for (size_t bit = 0; bit < 8 * size; bit++) {
        memcpy(second, frame, size);
        second[bit / 8] ^= 1 << bit % 8;
        client = fresh;
        assert(!channel_open(&client, second, size, &got));
        client = fresh;
        assert(!channel_open(&client, frame, bit / 8, &got));
    }

    memcpy(second, frame, size);
    connect_and_seal(1, 5);
    assert(!channel_open(&client, second, size, &got));                  // from another recording
    assert(!channel_open(&client, frame, connect_and_seal(9, 4), &got)); // from another cloud
}
