/* SPDX-License-Identifier: Apache-2.0 OR GPL-2.0 */
/*
 * All that ARK and a kernel know of each other. It has no type of Linux's, so that one ARK serves
 * any kernel. Addresses are the kernel's virtual ones.
 */
#ifndef ARK_ABI_H
#define ARK_ABI_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdint.h>
#endif

#define ARK_MAGIC 0x314b5241 /* "ARK1" */
#define ARK_HEADER_OFFSET 0x100
#define ARK_MAX_HOOKS 48
#define ARK_MAX_CONTEXTS 48

/* The hetero board's system controller, by word. */
enum hetero_register {
    HETERO_M3_RUN,
    HETERO_M3_TABLE,
    HETERO_STATE,
    HETERO_DOORBELL_CLEAR,
    HETERO_SLEEP_MS,
    HETERO_COUNTER_LOW = 8,
    HETERO_COUNTER_HIGH,
    HETERO_CPU_INSTRUCTIONS = 12,
    HETERO_M3_INSTRUCTIONS,
};
enum hetero_state { HETERO_CPU_IN_CHARGE, HETERO_M3_IN_CHARGE };
#define HETERO_COUNT_NS 16

/* In ARK's image, after its vectors. */
struct ark_header {
    uint32_t magic;
    uint32_t started;  /* ARK sets it */
    uint32_t hand_off; /* the kernel sets it */
};

enum ark_mode { ARK_PASS_THROUGH, ARK_BASELINE };

/* What ARK does in place of a function. */
enum ark_service {
    ARK_STAND_IN, /* runs `other` */
    ARK_COLD,     /* falls back */
    ARK_FINISH,   /* hands back, as planned */
    ARK_WAIT,     /* (): runs other contexts until this one's state is 0 */
    ARK_ADOPT,    /* (const struct ark_thread *): makes a context of it, unless it has one */
    ARK_WAKE_AT,  /* (jiffies): ends this context's next wait then */
    ARK_DELAY,    /* (microseconds) */
    ARK_ALARM,    /* (nanoseconds): raises ARK_LINE_ALARM then */
    ARK_RESUME,   /* (const struct ark_frame *): goes on from it */
};

struct ark_hook {
    uint32_t function;
    uint32_t service;
    uint32_t other;
};

/* Beside the board's 32 lines. */
enum { ARK_LINE_TICK = 32, ARK_LINE_ALARM };

struct ark_frame {
    uint32_t r[16];
    uint32_t cpsr;
    uint32_t padding;
};

struct ark_thread {
    uint32_t task;      /* what TPIDRURO holds while it runs */
    uint32_t state;     /* of a word that is 0 while it can run */
    uint32_t stack_top; /* the first address past its stack */
    uint32_t saved;     /* to ARK, r4 to r11, sp and pc. From ARK, an ark_frame on its stack */
};

enum ark_outcome {
    ARK_FINISHED,
    ARK_COLD_PATH,
    ARK_NO_RULE,
    ARK_FAULT,
    ARK_NO_ANSWER,
    ARK_FULL, /* the code cache, or the table of contexts */
};

/* Time that is no work. Whichever core is in charge adds to it. */
struct ark_waits {
    uint32_t idle_counts;
    uint32_t spin_us;
    uint32_t spin_instructions;
};

struct ark_report {
    uint32_t outcome;
    uint32_t pc;
    uint32_t running; /* the context that must go on first */
    uint32_t jiffies_counted;
    uint32_t interrupts;
    uint32_t identities, amendments; /* instructions translated in this hand-off */
    uint32_t code_bytes;
};

struct ark_hand_off {
    uint32_t mode;
    uint32_t flush; /* the code cache holds another mode's or another kernel's code */
    uint32_t text_start, text_end;
    uint32_t page_table, linear_offset; /* the offset is virtual less physical */
    uint32_t cache_type;                /* CTR */
    uint32_t cpsr;                      /* gives the mode, and the A and F bits */
    uint32_t jiffies_64, jiffy_counts;
    uint32_t patience_counts;
    uint32_t on_interrupt; /* void (struct ark_frame *, line), which ends in ARK_RESUME */
    uint32_t hook_count;
    struct ark_hook hooks[ARK_MAX_HOOKS];

    /* These go both ways. The first thread is the one that hands off. */
    uint32_t lines_enabled, line_config[2]; /* as the GIC has them */
    uint32_t thread_count;
    struct ark_thread threads[ARK_MAX_CONTEXTS];
    struct ark_waits waits;

    struct ark_report report;
};

#endif
