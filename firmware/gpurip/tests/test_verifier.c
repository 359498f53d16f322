// SPDX-License-Identifier: Apache-2.0
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "report.h"
#include "specimen.h"

static struct run run;
static struct gpurip_options options;

static void start(void)
{
    specimen_start();
    options = (struct gpurip_options){.cap_bytes = 8 << 20};
}

static enum run_status load_file(const uint8_t *file, size_t size, const uint8_t *key)
{
    enum run_status status = run_load(&run, file, size, key, &options, 0);

    run_end(&run);
    assert(fake.accesses == 0 && fake.acquisitions == 0);
    return status;
}

static enum run_status load(void)
{
    size_t size;
    const uint8_t *file = specimen_file(0, &size);

    return load_file(file, size, trusted_key());
}

// Then starts on a new specimen.
static void expect_refusal(enum run_status status, const char *reason,
                           const struct recording_event *event)
{
    char wanted[100];

    if (event)
        sprintf(wanted, "refused reason=%s event=%td source=v3d_irq.c:42 message=", reason,
                event - specimen.events);
    else
        sprintf(wanted, "refused reason=%s message=", reason);
    if (strncmp(fake.report, wanted, strlen(wanted)))
        fprintf(stderr, "Wanted: %s\nFound: %s\n", wanted, fake.report);
    assert(status == RUN_BAD_INPUT && !strncmp(fake.report, wanted, strlen(wanted)));
    assert(strchr(fake.report, '\n') == fake.report + fake.report_bytes - 1);
    start();
}

#define EXPECT_REFUSAL_OF(kind, nth, change, reason)                                               \
    do {                                                                                           \
        struct recording_event *event = specimen_event(RECORDING_##kind, nth);                     \
        change;                                                                                    \
        expect_refusal(load(), reason, event);                                                     \
    } while (0)

static void test_findings(void)
{
    options.cap_bytes = MAPPED_BYTES;
    assert(load() == RUN_OK);
    report_registers(&run.replayer.verified);
    assert(!strcmp(fake.report, "findings events=35 jobs=3 mappings=4 mapped_bytes=16384 "
                                "gpu_bytes=4218880 input_bytes=32 output_bytes=64\n"
                                "register name=CTL_L2TCACTL reads=3 writes=3\n"
                                "register name=CTL_INT_STS reads=3 writes=0\n"
                                "register name=CTL_INT_CLR reads=0 writes=3\n"
                                "register name=CSD_QUEUED_CFG0 reads=0 writes=3\n"
                                "register name=CSD_QUEUED_CFG1 reads=0 writes=1\n"
                                "register name=CSD_QUEUED_CFG6 reads=0 writes=3\n"));
    start();
}

static void test_signatures(void)
{
    size_t size;
    uint8_t *file = specimen_file(1, &size);

    expect_refusal(load_file(file, size, trusted_key()), "stranger", NULL);
    file = specimen_file(0, &size);
    expect_refusal(load_file(file, size, NULL), "stranger", NULL);
    expect_refusal(load_file(file, size - sizeof(struct recording_trailer), trusted_key()),
                   "unsigned", NULL);
    expect_refusal(load_file(file, size - 1, trusted_key()), "malformed", NULL);
    expect_refusal(load_file(file, 0, trusted_key()), "malformed", NULL);
    file[size - sizeof(struct recording_trailer) - 1] ^= 1;
    expect_refusal(load_file(file, size, trusted_key()), "altered", NULL);
}

static void test_any_changed_byte_is_refused(void)
{
    const uint8_t *key = trusted_key();
    size_t size;
    uint8_t *file = specimen_file(0, &size);

    for (size_t i = 0; i < size; i++) {
        file[i] ^= 1 << i % 8;
        assert(load_file(file, size, key) == RUN_BAD_INPUT);
        file[i] ^= 1 << i % 8;
    }
    start();
}

static void test_registers(void)
{
    static const struct {
        uint8_t bank;
        uint16_t offset;
    } forbidden[] = {{HUB, 0x0},    {HUB, 0x60},   {HUB, 0x1000},   {HUB, 0x1200},
                     {HUB, 0x1204}, {HUB, 0x121c}, {HUB, 0x1220},   {HUB, 0x1230},
                     {HUB, 0x904},  {CORE, 0x60},  {CORE, 0x804},   {CORE, 0x810},
                     {CORE, 0x905}, {BRIDGE, 0x8}, {BRIDGE, 0x904}, {0, 0x904}};

    for (size_t i = 0; i < sizeof(forbidden) / sizeof(*forbidden); i++) {
        for (int kind = RECORDING_READ; kind <= RECORDING_POLL; kind++) {
            struct recording_event *event = specimen_event(kind, 1);

            event->bank = forbidden[i].bank;
            event->address = forbidden[i].offset;
            expect_refusal(load(), "register", event);
        }
    }
    EXPECT_REFUSAL_OF(WRITE, 0, event->flags = 0, "register");
    EXPECT_REFUSAL_OF(WRITE, 1, event->address = 0x50, "register");
    EXPECT_REFUSAL_OF(WRITE, 1, event->extent = 0xff, "register");
    EXPECT_REFUSAL_OF(WRITE, 1, event->width = 8, "register");
    EXPECT_REFUSAL_OF(READ, 0, event->address = CSD_CFG0, "register");
    EXPECT_REFUSAL_OF(COPY_IN, 0, (event->bank = HUB, event->width = 4, event->address = 0x1204),
                      "register");
}

static void test_mappings(void)
{
    struct recording_event *last = NULL;

    EXPECT_REFUSAL_OF(MAP, 0, event->address = 0, "mapping");
    EXPECT_REFUSAL_OF(MAP, 0, event->address++, "mapping");
    EXPECT_REFUSAL_OF(MAP, 0, event->extent = 0, "mapping");
    EXPECT_REFUSAL_OF(MAP, 0, event->extent++, "mapping");
    EXPECT_REFUSAL_OF(MAP, 0, event->address += UINT64_C(1) << 32, "mapping");
    EXPECT_REFUSAL_OF(MAP, 2, event->address = 0xfffff000, "mapping");
    EXPECT_REFUSAL_OF(MAP, 2, event->extent = -UINT64_C(4096), "mapping");
    EXPECT_REFUSAL_OF(MAP, 2, event->address = DATA_AT - 0x1000, "mapping");
    EXPECT_REFUSAL_OF(UNMAP, 0, event->address = DATA_AT + 0x2000, "mapping");
    EXPECT_REFUSAL_OF(MAP, 2, options.cap_bytes = MAPPED_BYTES - 1, "memory");
    EXPECT_REFUSAL_OF(MAP, 3, event->extent = 1u << 30, "memory");
    for (uint64_t live = 3; live <= SPACE_MAPPINGS_MAX; live++)
        last = specimen_add(
            (struct recording_event){.kind = RECORDING_MAP, .address = live << 20, .extent = 4096});
    expect_refusal(load(), "mapping", last);
}

static void test_transfers(void)
{
    EXPECT_REFUSAL_OF(UPLOAD, 0, event->address += 0x1000 - event->extent + 1, "outside");
    EXPECT_REFUSAL_OF(UPLOAD, 0, event->address--, "outside");
    EXPECT_REFUSAL_OF(UPLOAD, 0, event->address = LATER_AT, "outside");
    EXPECT_REFUSAL_OF(UPLOAD, 0, event->address += UINT64_C(1) << 32, "outside");
    EXPECT_REFUSAL_OF(UPLOAD, 0, event->link = 0, "dump");
    EXPECT_REFUSAL_OF(UPLOAD, 0, specimen.dumps[0].packed_size--, "dump");
    EXPECT_REFUSAL_OF(COPY_IN, 0, event->address = DATA_AT + 0xffc, "outside");
    EXPECT_REFUSAL_OF(COPY_OUT, 0, event->address = DATA_AT, "outside");
    EXPECT_REFUSAL_OF(COPY_IN, 0, event->value = 1, "buffer");
    EXPECT_REFUSAL_OF(COPY_IN, 0, event->link = 2, "buffer");
    EXPECT_REFUSAL_OF(COPY_OUT, 0, event->value = UINT64_MAX, "buffer");
    EXPECT_REFUSAL_OF(COPY_OUT, 1, event->extent++, "buffer");
}

static void test_the_rest(void)
{
    EXPECT_REFUSAL_OF(DELAY, 0, event->value = 11000000, "unsupported");
    EXPECT_REFUSAL_OF(DELAY, 0, event->kind = RECORDING_DMA_ALLOC, "unsupported");
    EXPECT_REFUSAL_OF(POLL, 0, event->link = 1, "unsupported");
    specimen.properties[0].value = 0;
    expect_refusal(load(), "unsupported", NULL);
    specimen.buffers[0].size = 0;
    expect_refusal(load(), "buffer", NULL);
    specimen.buffers[2].size = UINT64_MAX;
    expect_refusal(load(), "buffer", NULL);
    specimen.buffers[1].role = RECORDING_INPUT;
    expect_refusal(load(), "buffer", NULL);
    fake.largest_allocation = 4096;
    options.checkpoint_jobs = 1;
    expect_refusal(load(), "memory", NULL);
}

static void test_a_source_cannot_forge_a_line(void)
{
    memcpy(specimen.strings + specimen.sources[0].file, "a=\nexit 0", 9);
    specimen_event(RECORDING_UNMAP, 0)->address = 0;
    assert(load() == RUN_BAD_INPUT && strstr(fake.report, " source=a??exit?0:42 message="));
}

int main(void)
{
    start();
    test_findings();
    test_signatures();
    test_any_changed_byte_is_refused();
    test_registers();
    test_mappings();
    test_transfers();
    test_the_rest();
    test_a_source_cannot_forge_a_line();
    return 0;
}
