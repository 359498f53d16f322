// SPDX-License-Identifier: Apache-2.0
// Checks or runs the bundle, and tells of it on the UART.
#include <string.h>

#include "bundle.h"
#include "report.h"
#include "run.h"

#define BYTES_A_LINE 128

static struct run run;

static _Noreturn void exit_with(enum run_status status)
{
    report("exit %u\n", status);
    for (;;)
        __asm__ volatile("wfi");
}

void report_exception(void)
{
    report("\nfailed reason=exception message=At 0x%lx, address 0x%lx, syndrome 0x%lx.\n",
           READ_SYSREG(elr_el1), READ_SYSREG(far_el1), READ_SYSREG(esr_el1));
    exit_with(RUN_FAILED);
}

static void report_output(uint64_t inference, const uint8_t *output, size_t size)
{
    for (size_t offset = 0; offset < size; offset += BYTES_A_LINE) {
        report("output inference=%lu offset=%lu hex=", inference, offset);
        for (size_t i = offset; i < size && i < offset + BYTES_A_LINE; i++)
            report("%02x", output[i]);
        report("\n");
    }
}

static enum run_status run_all(void)
{
    const struct verified *verified = &run.replayer.verified;
    const uint8_t *inputs = bundle->recording_then_inputs + bundle->recording_bytes;
    uint8_t *output = port_alloc(verified->output_bytes);
    enum run_status status;

    if (!output)
        return run_refuse("memory", "There is no room for an output.", 0, 0);
    status = run_start(&run, bundle->input_bytes);
    for (uint64_t i = 0; status == RUN_OK && i < run.inferences; i++) {
        run_begin(&run, inputs + i * verified->input_bytes, output);
        do
            status = run_go_on(&run);
        while (status == RUN_UNFINISHED);
        if (status == RUN_OK)
            report_output(i, output, verified->output_bytes);
    }
    return status;
}

static bool is_bundle_sound(void)
{
    return !memcmp(bundle->magic, BUNDLE_MAGIC, sizeof(bundle->magic)) &&
           bundle->recording_bytes <= BUNDLE_MAX_BYTES &&
           bundle->input_bytes <= BUNDLE_MAX_BYTES - bundle->recording_bytes;
}

void run_bundle(void)
{
    uint64_t started_us = timer_now_us();
    enum run_status status;

    mmu_start();
    uart_start();
    interrupts_start();
    port_start();
    report("\ngpurip bare-metal\n");
    if (!is_bundle_sound())
        exit_with(run_refuse("bundle", "No bundle lies at 0x%lx.", BUNDLE_START, 0));
    status = run_load(&run, bundle->recording_then_inputs, bundle->recording_bytes, lab_key,
                      &bundle->options, started_us);
    if (status == RUN_OK && bundle->input_bytes)
        status = run_all();
    else if (status == RUN_OK)
        report_registers(&run.replayer.verified);
    run_end(&run);
    exit_with(status);
}
