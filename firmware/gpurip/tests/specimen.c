// SPDX-License-Identifier: Apache-2.0
#include "specimen.h"

#include <assert.h>
#include <lz4.h>
#include <sodium.h>
#include <string.h>

#define ALL UINT32_MAX
#define JOB_BYTES (4 * JOB_WORDS)

struct specimen specimen;

// The second job works in place, so running it twice would show. The third's target takes over
// the pool's page from the first's source.
static const struct uniforms uniforms[SPECIMEN_JOBS] = {
    {DATA_AT, DATA_AT + 0x2000, 3},
    {DATA_AT + 0x2000, DATA_AT + 0x2000, 5},
    {DATA_AT + 0x2000, LATER_AT + JOB_BYTES, 7},
};

static recording_str text(const char *words)
{
    recording_str str = specimen.string_bytes;

    specimen.string_bytes += strlen(strcpy(specimen.strings + str, words)) + 1;
    return str;
}

struct recording_event *specimen_add(struct recording_event event)
{
    event.source = 1;
    event.width = event.bank ? 4 : 0;
    specimen.events[specimen.event_count] = event;
    return &specimen.events[specimen.event_count++];
}

static void add(uint8_t kind, uint8_t bank, uint64_t address, uint64_t value, uint64_t extent,
                uint32_t link)
{
    specimen_add((struct recording_event){.kind = kind,
                                          .bank = bank,
                                          .address = address,
                                          .value = value,
                                          .extent = extent,
                                          .link = link});
}

static void add_job(unsigned job)
{
    if (job == 0) // The later ones rely on it
        add(RECORDING_WRITE, CORE, CSD_CFG1, 11, ALL, 0);
    add(RECORDING_WRITE, CORE, CSD_CFG6, UNIFORMS_AT + job * sizeof(*uniforms), ALL, 0);
    add(RECORDING_WRITE, CORE, CSD_CFG0, 1 << 16, ALL, 0);
    add(RECORDING_WAIT_IRQ, 0, 0, 0, 0, 0);
    add(RECORDING_READ, CORE, 0x50, 0x80, ALL, 0);
    add(RECORDING_WRITE, CORE, 0x58, 0x80, ALL, 0);
    add(RECORDING_WRITE, CORE, 0x30, 5, ALL, 0);
    add(RECORDING_POLL, CORE, 0x30, 0, 1, 0);
}

static void add_events(void)
{
    add(RECORDING_PAGE_TABLE, 0, 0x1234000, 0, 0, 0);
    add(RECORDING_MAP, 0, UNIFORMS_AT, RECORDING_MAY_READ, 0x1000, 0);
    add(RECORDING_MAP, 0, DATA_AT, 3, 0x1000, 0);
    add(RECORDING_MAP, 0, DATA_AT + 0x1000, 3, 0x2000, 0);
    add(RECORDING_WRITE, HUB, 0x1204, 0x1234, ALL, 0);
    specimen.events[specimen.event_count - 1].flags = RECORDING_NOT_REPLAYED;
    add(RECORDING_UPLOAD, 0, UNIFORMS_AT, 0, sizeof(uniforms), 1);
    add(RECORDING_COPY_IN, 0, DATA_AT, 0, JOB_BYTES / 2, 1);
    add(RECORDING_COPY_IN, 0, DATA_AT + JOB_BYTES / 2, 0, JOB_BYTES / 2, 3);
    add_job(0);
    add(RECORDING_DELAY, 0, 0, 50, 0, 0);
    add_job(1);
    add(RECORDING_UNMAP, 0, DATA_AT, 0, 0, 0);
    add(RECORDING_MAP, 0, LATER_AT, 3, 0x1000, 0);
    add_job(2);
    add(RECORDING_COPY_OUT, 0, LATER_AT + JOB_BYTES, 0, JOB_BYTES, 2);
    add(RECORDING_COPY_OUT, 0, LATER_AT, JOB_BYTES, JOB_BYTES, 2);
}

void specimen_start(void)
{
    int packed_bytes;

    fake_power_on();
    memset(&specimen, 0, sizeof(specimen));
    text("");
    specimen.properties[0] = (struct recording_property){text("system"), text("gpurip")};
    specimen.properties[1] = (struct recording_property){text("device"), text("v3d")};
    specimen.banks[0] = (struct recording_bank){.block = text("hub"), .size = 0x4000};
    specimen.banks[1] = (struct recording_bank){.block = text("core"), .size = 0x4000};
    specimen.banks[2] = (struct recording_bank){.block = text("bridge"), .size = 0x4000};
    specimen.sources[0] = (struct recording_source){.file = text("v3d_irq.c"), .line = 42};
    specimen.buffers[0] = (struct recording_buffer){.role = RECORDING_INPUT, .size = JOB_BYTES / 2};
    specimen.buffers[1] =
        (struct recording_buffer){.role = RECORDING_OUTPUT, .size = sizeof(struct output)};
    specimen.buffers[2] = specimen.buffers[0];
    packed_bytes = LZ4_compress_default((const char *)uniforms, (char *)specimen.packed,
                                        sizeof(uniforms), sizeof(specimen.packed));
    specimen.dumps[0] = (struct recording_dump){0, packed_bytes, sizeof(uniforms), RECORDING_LZ4};
    add_events();
}

void specimen_expect(const uint32_t input[JOB_WORDS], struct output *output)
{
    *output = (struct output){0};
    for (int i = 0; i < JOB_WORDS; i++)
        output->results[i] = ((input[i] * 3 + 11) * 5 + 11) * 7 + 11;
}

struct recording_event *specimen_event(enum recording_kind kind, unsigned nth)
{
    struct recording_event *event = specimen.events;

    while (event->kind != kind || nth--)
        assert(++event < specimen.events + specimen.event_count);
    return event;
}

static void make_key(uint8_t seed, uint8_t *public, uint8_t *secret)
{
    crypto_sign_seed_keypair(public, secret, (uint8_t[crypto_sign_SEEDBYTES]){seed});
}

const uint8_t *trusted_key(void)
{
    static uint8_t public[crypto_sign_PUBLICKEYBYTES], secret[crypto_sign_SECRETKEYBYTES];

    make_key(0, public, secret);
    return public;
}

static void sign(uint8_t *file, size_t *size, uint8_t seed)
{
    struct recording_trailer *trailer = (void *)(file + *size);
    uint8_t secret[crypto_sign_SECRETKEYBYTES], digest[crypto_hash_sha512_BYTES];

    memcpy(trailer->magic, RECORDING_TRAILER_MAGIC, sizeof(trailer->magic));
    make_key(seed, trailer->key, secret);
    *size += sizeof(*trailer);
    crypto_hash_sha512(digest, file, *size - sizeof(trailer->signature));
    crypto_sign_detached(trailer->signature, NULL, digest, sizeof(digest), secret);
}

uint8_t *specimen_file(uint8_t seed, size_t *size)
{
    static uint8_t file[sizeof(specimen) + 256];
    struct recording_header header = {.magic = RECORDING_MAGIC, .version = RECORDING_VERSION};
    const struct {
        const void *records;
        uint32_t count;
    } sections[RECORDING_SECTIONS] = {
        [RECORDING_STRINGS] = {specimen.strings, sizeof(specimen.strings)},
        [RECORDING_PROPERTIES] = {specimen.properties, 2},
        [RECORDING_BANKS] = {specimen.banks, 3},
        [RECORDING_SOURCES] = {specimen.sources, 1},
        [RECORDING_BUFFERS] = {specimen.buffers, 3},
        [RECORDING_EVENTS] = {specimen.events, specimen.event_count},
        [RECORDING_DUMPS] = {specimen.dumps, 1},
        [RECORDING_PACKED] = {specimen.packed, sizeof(specimen.packed)},
    };

    *size = sizeof(header);
    for (int i = 0; i < RECORDING_SECTIONS; i++) {
        size_t bytes = sections[i].count * recording_record_bytes[i];

        header.sections[i].count = sections[i].count;
        if (bytes)
            memcpy(file + *size, sections[i].records, bytes);
        *size += bytes;
    }
    memcpy(file, &header, sizeof(header));
    sign(file, size, seed);
    return file;
}
