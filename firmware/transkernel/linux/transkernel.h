/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TRANSKERNEL_H
#define TRANSKERNEL_H

#include <ark_abi.h>
#include <linux/io.h>
#include <linux/irqdomain.h>
#include <linux/sched.h>
#include <linux/transkernel.h>

/* ARK catches calls to these by their addresses. Their bodies run only on the CPU. */
#define DOWNCALL __attribute__((noipa))

enum transkernel_mode { MODE_NATIVE, MODE_ARK, MODE_BASELINE };

struct transkernel_settings {
    enum transkernel_mode mode;
    unsigned int patience_ms;
    unsigned int sleep_ms;
};

struct hetero_board {
    u32 __iomem *control;
    void __iomem *gic_distributor, *gic_cpu;
    struct irq_domain *lines;
};

extern struct transkernel_settings transkernel_settings;
extern struct hetero_board hetero_board;
extern struct ark_hand_off ark_hand_off;

/* board.c. Loads ARK and starts the M3, unless that is done. */
int hetero_start_ark(void);

/* hand_off.c */
bool transkernel_is_offloaded(void);
void transkernel_doorbell(void);
void transkernel_describe_thread(struct ark_thread *thread, struct task_struct *task);
void __noreturn transkernel_take_back(void);
void __noreturn transkernel_thread_resumed(struct task_struct *previous, struct ark_frame *frame);

/* services.c */
int transkernel_describe_services(void);
void transkernel_program_alarm(void);
void ark_finish(void);

/* meter.c */
void transkernel_meter_begin(enum transkernel_phase phase);
void transkernel_meter_end(const struct ark_report *report, unsigned int contexts);

/* switch.S */
void transkernel_hand_over(struct ark_thread *self, u32 __iomem *state);
void transkernel_stop_cpu(u32 __iomem *state, u32 __iomem *order, u32 value);
void transkernel_thread_entry(void);
void __noreturn ark_resume(struct ark_frame *frame);

#endif
