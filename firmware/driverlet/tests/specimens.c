// SPDX-License-Identifier: Apache-2.0
#include "specimens.h"

#include <assert.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FILE_MAX_BYTES (1 << 16)
#define HOST_RESET_EVENTS 16

struct specimen specimen_read(const char *name)
{
    struct specimen it = {.bytes = malloc(FILE_MAX_BYTES)};
    char path[100];
    size_t offset;
    FILE *file;

    snprintf(path, sizeof(path), "driverlet/tests/templates/%s.rec", name);
    assert((file = fopen(path, "rb")));
    it.size = fread(it.bytes, 1, FILE_MAX_BYTES - sizeof(struct recording_trailer), file);
    fclose(file);
    assert(recording_open(&it.recording, it.bytes, it.size, &offset) == RECORDING_OK);
    return it;
}

static struct recording_event *events_of(const struct specimen *specimen)
{
    return (struct recording_event *)specimen->recording.section[RECORDING_EVENTS];
}

struct recording_event *specimen_event(const struct specimen *specimen, enum recording_kind kind,
                                       unsigned nth)
{
    struct recording_event *event = events_of(specimen);

    while (event->kind != kind || nth--)
        assert(++event < events_of(specimen) + specimen->recording.count[RECORDING_EVENTS]);
    return event;
}

static void make_key(uint8_t seed, uint8_t *public, uint8_t *secret)
{
    crypto_sign_seed_keypair(public, secret, (uint8_t[crypto_sign_SEEDBYTES]){seed});
}

void specimen_sign(struct specimen *specimen, uint8_t seed)
{
    struct recording_trailer *trailer = (void *)(specimen->bytes + specimen->size);
    uint8_t secret[crypto_sign_SECRETKEYBYTES], digest[crypto_hash_sha512_BYTES];

    memcpy(trailer->magic, RECORDING_TRAILER_MAGIC, sizeof(trailer->magic));
    make_key(seed, trailer->key, secret);
    specimen->size += sizeof(*trailer);
    crypto_hash_sha512(digest, specimen->bytes, specimen->size - sizeof(trailer->signature));
    crypto_sign_detached(trailer->signature, NULL, digest, sizeof(digest), secret);
}

enum driverlet_status specimen_load(struct specimen specimen)
{
    static uint8_t public[crypto_sign_PUBLICKEYBYTES], secret[crypto_sign_SECRETKEYBYTES];
    const void *replaced;
    enum driverlet_status status;

    if (sodium_is_zero(public, sizeof(public)))
        make_key(0, public, secret);
    status = driverlet_load(specimen.bytes, specimen.size, public, 1, &replaced);
    free(status == DRIVERLET_OK ? (void *)replaced : specimen.bytes);
    return status;
}

void load_reset_template(void)
{
    struct specimen reset = specimen_read("sd-reset");

    for (uint32_t i = HOST_RESET_EVENTS; i < reset.recording.count[RECORDING_EVENTS]; i++)
        events_of(&reset)[i].flags |= RECORDING_NOT_REPLAYED;
    specimen_sign(&reset, 0);
    assert(specimen_load(reset) == DRIVERLET_OK);
}

enum driverlet_status transfer(bool write, uint64_t sector, uint64_t blocks, void *data,
                               size_t size, struct driverlet_report *report)
{
    struct driverlet_argument arguments[] = {
        {"write", write}, {"blocks", blocks}, {"sector", sector}};

    return driverlet_call(&(struct driverlet_request){"bcm2835-sdhost", arguments, 3, data, size},
                          report);
}
