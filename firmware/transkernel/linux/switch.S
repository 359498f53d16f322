/* SPDX-License-Identifier: GPL-2.0 */
#include <asm/assembler.h>
#include <linux/linkage.h>

#define THREAD_SAVED 12
#define FRAME_CPSR 64

	.text

/* Until the state is the CPU's again. It touches no memory, as the M3 is using this stack. */
.macro stay_stopped, state, scratch
1:	dsb
	wfi
	ldr	\scratch, [\state]
	cmp	\scratch, #0
	bne	1b
.endm

/* Returns on the M3. The CPU wakes below the frame that ARK has left on this thread's stack. */
ENTRY(transkernel_hand_over)
	mov	ip, sp
	push	{r4 - r11, ip, lr}
	str	sp, [r0, #THREAD_SAVED]
	mov	r2, #1
	dsb
	str	r2, [r1]
	stay_stopped r1, r2
	ldr	sp, [r0, #THREAD_SAVED]
	b	transkernel_take_back
ENDPROC(transkernel_hand_over)

ENTRY(transkernel_stop_cpu)
	str	r2, [r1]
	stay_stopped r0, r2
	ret	lr
ENDPROC(transkernel_stop_cpu)

/* Where __switch_to finds a thread that ARK has had: r0 is the thread before, r4 the frame. */
ENTRY(transkernel_thread_entry)
	mov	r1, r4
	b	transkernel_thread_resumed
ENDPROC(transkernel_thread_entry)

ENTRY(ark_resume)
	cpsid	i
	clrex
	ldr	r1, [r0, #FRAME_CPSR]
	msr	spsr_cxsf, r1
	ldmia	r0, {r0 - pc}^
ENDPROC(ark_resume)
