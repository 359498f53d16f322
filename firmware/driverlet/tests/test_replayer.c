// SPDX-License-Identifier: Apache-2.0
// Templates that were recorded on QEMU, replayed on a board that makes them wait.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "slow_board.h"
#include "specimens.h"

#define LAST_SECTOR ((4ull << 30) / 512 - 1)

static struct driverlet_report report;
static uint8_t data[8 * 512];

static enum driverlet_status load_signed(struct specimen specimen)
{
    specimen_sign(&specimen, 0);
    return specimen_load(specimen);
}

static void fill(void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)rand();
}

static void start(uint32_t command_us, uint32_t word_us)
{
    assert(board.allocations == 0);
    slow_board_power_on(command_us, word_us);
    fill(board.card, sizeof(board.card));
    fill(data, sizeof(data));
    driverlet_forget_devices();
    load_reset_template();
    assert(load_signed(specimen_read("sd-read-1")) == DRIVERLET_OK);
    assert(load_signed(specimen_read("sd-read-8")) == DRIVERLET_OK);
    assert(load_signed(specimen_read("sd-write-8")) == DRIVERLET_OK);
}

static enum driverlet_status request(bool write, uint64_t sector, uint64_t blocks)
{
    return transfer(write, sector, blocks, data, blocks * 512, &report);
}

static bool card_has_data(uint64_t sector, size_t blocks)
{
    return !memcmp(data, board.card[sector % CARD_BLOCKS], blocks * 512);
}

static void requests_are_right_however_slow_the_card(void)
{
    for (int round = 0; round < 12; round++) {
        start(1 + rand() % 3000, 1 + rand() % 40);
        for (int each = 0; each < 9; each++) {
            uint64_t sector = rand() % (LAST_SECTOR / CARD_BLOCKS) * CARD_BLOCKS + rand() % 56;
            uint64_t blocks = each % 3 == 2 ? 1 : 8;

            fill(data, sizeof(data));
            assert(request(each % 3 == 0, sector, blocks) == DRIVERLET_OK);
            assert(card_has_data(sector, blocks) && !report.divergences);
        }
        assert(board.mistakes == 0 && board.resets == 1);
    }
}

// The control: the board does tell a replay that does not wait.
static void a_template_that_does_not_wait_goes_wrong(void)
{
    static const struct {
        enum recording_kind kind;
        unsigned nth;
    } waits[] = {{RECORDING_WAIT_IRQ, 0}, {RECORDING_POLL, 2}, {RECORDING_POLL, 6}};

    for (size_t i = 0; i < sizeof(waits) / sizeof(*waits); i++) {
        struct specimen hasty = specimen_read("sd-read-8");

        start(500, 20);
        specimen_event(&hasty, waits[i].kind, waits[i].nth)->flags |= RECORDING_NOT_REPLAYED;
        assert(load_signed(hasty) == DRIVERLET_OK);
        assert(request(false, 8, 8) == DRIVERLET_DIVERGED || board.mistakes > 0);
    }
}

static void an_error_that_passes_is_got_over_by_a_reset(void)
{
    for (uint32_t errors = 1; errors <= DRIVERLET_ATTEMPTS; errors++) {
        bool passes = errors < DRIVERLET_ATTEMPTS;

        start(200, 5);
        board.crc_errors = errors;
        assert(request(true, 16, 8) == (passes ? DRIVERLET_OK : DRIVERLET_DIVERGED));
        assert(report.divergences == errors && board.resets == errors + 1);
        assert(report.first.seen == 0x21 && report.first.expected == 0x01);
        assert(!passes || card_has_data(16, 8));
    }
}

static void a_pulled_card_is_given_up_with_its_event_and_line(void)
{
    struct specimen recorded = specimen_read("sd-read-8");
    struct recording_event event;
    struct recording_source source;

    start(200, 5);
    board.words_until_pulled = 300;
    assert(request(false, 0, 8) == DRIVERLET_DIVERGED);
    assert(report.divergences == DRIVERLET_ATTEMPTS);
    assert(!strcmp(report.first.template_name, "sd-read-8"));
    assert(recording_get_event(&recorded.recording, report.first.event, &event));
    assert(recording_get_source(&recorded.recording, event.source - 1, &source));
    assert(event.kind == RECORDING_WAIT_IRQ && report.first.line == source.line && source.line);
    assert(!strcmp(report.first.file, "drivers/dma/bcm2835-dma.c"));
    board.is_card_out = false;
    assert(request(false, 0, 8) == DRIVERLET_OK && card_has_data(0, 8));
    free(recorded.bytes);
}

static void a_card_slower_than_a_poll_is_patient_is_given_up(void)
{
    start(150000, 1);
    assert(request(false, 0, 8) == DRIVERLET_DIVERGED);
    assert(report.first.seen & 0x8000 && !strcmp(report.first.file, "drivers/mmc/host/bcm2835.c"));
}

static void requests_outside_the_coverage_touch_nothing(void)
{
    start(200, 5);
    assert(request(false, 0, 7) == DRIVERLET_NOT_COVERED);
    assert(request(true, 0, 1) == DRIVERLET_NOT_COVERED);
    assert(request(false, LAST_SECTOR - 6, 8) == DRIVERLET_NOT_COVERED);
    assert(request(false, 1ull << 32, 8) == DRIVERLET_NOT_COVERED);
    assert(driverlet_call(&(struct driverlet_request){.device = "bcm2835-sdhost"}, &report) ==
           DRIVERLET_NOT_COVERED);
    assert(transfer(false, 0, 8, data, sizeof(data) - 1, &report) == DRIVERLET_OUT_OF_BOUNDS);
    assert(board.accesses == 0);
    assert(request(false, LAST_SECTOR - 7, 8) == DRIVERLET_OK);
}

static void only_the_labs_signature_is_taken(void)
{
    struct specimen foreign = specimen_read("sd-read-8"), altered = specimen_read("sd-read-8");

    start(200, 5);
    specimen_sign(&foreign, 1);
    specimen_sign(&altered, 0);
    specimen_event(&altered, RECORDING_WRITE, 0)->value ^= 1;
    assert(specimen_load(specimen_read("sd-read-8")) == DRIVERLET_UNTRUSTED);
    assert(specimen_load(foreign) == DRIVERLET_UNTRUSTED);
    assert(specimen_load(altered) == DRIVERLET_UNTRUSTED);
    assert(board.accesses == 0);
}

static void signed_templates_out_of_bounds_are_refused(void)
{
    struct specimen spoilt[6];

    start(200, 5);
    for (int i = 0; i < 6; i++)
        spoilt[i] = specimen_read("sd-write-8");
    ((struct recording_bank *)spoilt[0].recording.section[RECORDING_BANKS])->base = 0x3f200000;
    ((struct recording_bank *)spoilt[1].recording.section[RECORDING_BANKS])->size = 0x10000;
    specimen_event(&spoilt[2], RECORDING_DMA_ALLOC, 0)->extent = 8;
    specimen_event(&spoilt[3], RECORDING_COPY_IN, 0)->extent += 1;
    specimen_event(&spoilt[4], RECORDING_WRITE, 0)->address += 1;
    specimen_event(&spoilt[5], RECORDING_WAIT_IRQ, 0)->timeout_us = UINT32_MAX;
    for (int i = 0; i < 6; i++)
        assert(load_signed(spoilt[i]) == DRIVERLET_OUT_OF_BOUNDS);
    assert(board.accesses == 0);
}

static void an_address_that_follows_a_parameter_is_checked_for_each_request(void)
{
    struct specimen roving = specimen_read("sd-read-8");
    struct recording_variable *variables = (void *)roving.recording.section[RECORDING_VARIABLES];
    struct recording_event *argument = specimen_event(&roving, RECORDING_WRITE, 3);

    start(200, 5);
    assert(argument->flags == RECORDING_VALUE_IS_EXPRESSION); // SDARG = sector
    argument->address = argument->value;
    argument->flags |= RECORDING_ADDRESS_IS_EXPRESSION;
    variables[2].recorded = 4;
    assert(load_signed(roving) == DRIVERLET_OK);
    assert(request(false, 0x100, 8) == DRIVERLET_OUT_OF_BOUNDS && board.accesses == 0);
    assert(request(false, 4, 8) == DRIVERLET_OK && card_has_data(4, 8));
}

int main(void)
{
    srand(1);
    requests_are_right_however_slow_the_card();
    a_template_that_does_not_wait_goes_wrong();
    an_error_that_passes_is_got_over_by_a_reset();
    a_pulled_card_is_given_up_with_its_event_and_line();
    a_card_slower_than_a_poll_is_patient_is_given_up();
    requests_outside_the_coverage_touch_nothing();
    only_the_labs_signature_is_taken();
    signed_templates_out_of_bounds_are_refused();
    an_address_that_follows_a_parameter_is_checked_for_each_request();
    assert(board.allocations == 0);
    return 0;
}
