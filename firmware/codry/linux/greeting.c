// SPDX-License-Identifier: Apache-2.0
#include "greeting.h"

#include <err.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "../cloud/world.h"
#include "../core/channel.h"
#include "frames.h"

static struct channel channel;
static uint8_t frame[MOST_FRAME_BYTES], client[KEY_BYTES];
static struct party party = {.is_cloud = true};
static size_t credential_bytes; // which wait in the frame, after room for the hello

static size_t read_file(const char *path, void *to, size_t least, size_t most)
{
    FILE *file = fopen(path, "rb");

    if (!file)
        err(2, "%s", path);

    size_t size = fread(to, 1, most, file);

    if (size < least || fgetc(file) != EOF)
        errx(2, "%s must have from %zu to %zu bytes.", path, least, most);
    fclose(file);
    return size;
}

void greeting_prepare(const char *key_path, const char *credential_path, const char *client_hex)
{
    size_t size = 0;

    if (sodium_init() < 0)
        errx(1, "libsodium cannot start.");
    if (sodium_hex2bin(client, KEY_BYTES, client_hex, strlen(client_hex), NULL, &size, NULL) ||
        size != KEY_BYTES)
        errx(2, "The client's key must be the 64 digits that `codry identify` prints there.");
    read_file(key_path, party.identity.secret_key, KEY_BYTES, KEY_BYTES);
    crypto_scalarmult_base(party.identity.public_key, party.identity.secret_key);
    credential_bytes = read_file(credential_path, frame + sizeof(struct hello), 1,
                                 sizeof(frame) - sizeof(struct hello));
}

void greet_the_client(void)
{
    struct hello hello = {.magic = WIRE_MAGIC};

    crypto_kx_keypair(party.ephemeral.public_key, party.ephemeral.secret_key);
    memcpy(hello.ephemeral, party.ephemeral.public_key, KEY_BYTES);
    memcpy(frame, &hello, sizeof(hello));
    frames_send(frame, sizeof(hello) + credential_bytes);

    size_t size = frames_receive(frame);

    memcpy(&hello, frame, sizeof(hello));
    if (size != sizeof(hello) || hello.magic != WIRE_MAGIC ||
        !channel_agree(&channel, &party, client, hello.ephemeral))
        errx(1, "What has come is no hello of CoDry's.");
}

void world_send(const struct message *message)
{
    frames_send(frame, channel_seal(&channel, message, frame));
}

bool world_receive(struct message *message, bool waits)
{
    if (!waits && !frames_are_waiting())
        return false;
    if (!channel_open(&channel, frame, frames_receive(frame), message))
        errx(1, "A message has been altered, or is not the client's.");
    return true;
}
