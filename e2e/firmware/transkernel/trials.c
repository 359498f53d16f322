/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Runs pieces of A32 on the CPU, with no operating system, and then has ARK run them in each mode,
 * cold and warm. trials.py lays out the memory, and compares what they leave.
 */
#include <stdbool.h>

#include "ark_abi.h"

#define AT(address) (*(volatile uint32_t *)(address))
#define BOARD(name) AT(0x0b000000 + 4 * (name))
#define UART_DATA AT(0x09010000)
#define HEADER ((volatile struct ark_header *)(0x20000000 + ARK_HEADER_OFFSET))
#define CPSR_SVC_MASKED 0x1d3
#define JIFFY_COUNTS (300000 / HETERO_COUNT_NS)

struct state {
    uint32_t r[15], cpsr;
    uint32_t data[32], stack[32];
};

struct trial {
    uint32_t code;
    struct state before;
};

struct plan {
    uint32_t count, hands_off_each, page_table, ark_code, text_end;
    uint32_t outcomes[ARK_FULL + 1], interrupts, code_bytes[2];
};

#define PLAN ((volatile struct plan *)PLAN_AT)
#define OFF ((struct ark_hand_off *)(PLAN_AT + 0x100))
#define JIFFIES (PLAN_AT + 0xf0)
#define THREAD_STATE (PLAN_AT + 0xf8)

/* trials.S */
void start(void), hand_over(struct ark_thread *self), finish(void), resume(void);
void run_trial(const struct trial *trial, struct state *after);

static void copy(volatile uint32_t *to, const volatile uint32_t *from, uint32_t words)
{
    while (words--)
        *to++ = *from++;
}

static void begin(void)
{
    __asm__ volatile("cpsid i");
    OFF->thread_count = 1;
    OFF->threads[0] = (struct ark_thread){.state = THREAD_STATE, .stack_top = STACK_TOP};
    hand_over(&OFF->threads[0]);
}

static void end(void)
{
    finish();
    __asm__ volatile("cpsid i" ::: "memory");
    OFF->flush = false;
    PLAN->outcomes[OFF->report.outcome]++;
    PLAN->interrupts += OFF->report.interrupts;
}

static void run_all(struct state *after, bool offloads)
{
    const struct trial *trial = (const struct trial *)TRIALS_AT;
    bool each = offloads && PLAN->hands_off_each;

    if (offloads && !each)
        begin();
    for (uint32_t left = PLAN->count; left; left--, trial++, after++) {
        copy(&AT(DATA_AT), trial->before.data, 32);
        copy(&AT(STACK_AT), trial->before.stack, 32);
        if (each)
            begin();
        run_trial(trial, after);
        if (each)
            end();
        copy(after->data, &AT(DATA_AT), 32);
        copy(after->stack, &AT(STACK_AT), 32);
    }
    if (offloads && !each)
        end();
}

static void start_ark(void)
{
    AT(0x08001000) = AT(0x08001104) = AT(0x08002000) = 1; /* the GIC passes on the doorbell */
    AT(0x08002004) = 0xff;
    OFF->text_start = (uint32_t)start;
    OFF->text_end = PLAN->text_end;
    OFF->cpsr = CPSR_SVC_MASKED;
    OFF->jiffies_64 = JIFFIES;
    OFF->jiffy_counts = JIFFY_COUNTS;
    OFF->on_interrupt = (uint32_t)resume;
    OFF->hooks[OFF->hook_count++] = (struct ark_hook){(uint32_t)finish, ARK_FINISH, 0};
    OFF->hooks[OFF->hook_count++] = (struct ark_hook){(uint32_t)resume, ARK_RESUME, 0};
    HEADER->hand_off = (uint32_t)OFF;
    BOARD(HETERO_M3_TABLE) = PLAN->page_table;
    BOARD(HETERO_M3_RUN) = 1;
    while (!HEADER->started)
        continue;
}

int main(void)
{
    struct state *after = (struct state *)RESULTS_AT;

    start_ark();
    run_all(after, false);
    for (uint32_t mode = ARK_PASS_THROUGH; mode <= ARK_BASELINE; mode++) {
        OFF->mode = mode;
        OFF->flush = true;
        run_all(after += PLAN->count, true);
        run_all(after += PLAN->count, true);
        PLAN->code_bytes[mode] = OFF->report.code_bytes;
        copy(&AT(EMITTED_AT + (mode << 23)), &AT(PLAN->ark_code), OFF->report.code_bytes / 4 + 1);
    }
    UART_DATA = '.';
    for (;;)
        __asm__ volatile("wfi");
}
