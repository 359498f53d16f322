/* SPDX-License-Identifier: Apache-2.0 */
#define STATE_SP 52
#define STATE_LR 56
#define STATE_CPSR 60

	.arm
	.global	start, run_trial, leave_trial, hand_over, resume, finish

/* These change, so they lie before what ARK takes for text, and in a page of their own. */
entry:	.word	0
own_sp:	.word	0
after:	.word	0
held:	.word	0
	.balign	2048

start:
	ldr	sp, =STACK_TOP
	b	main

run_trial:
	push	{r4 - r11, lr}
	str	sp, own_sp
	str	r1, after
	ldr	r1, [r0], #4
	str	r1, entry
	ldr	r1, [r0, #STATE_CPSR]
	msr	cpsr_fc, r1
	ldr	sp, [r0, #STATE_SP]
	ldr	lr, [r0, #STATE_LR]
	ldm	r0, {r0 - r12}
	ldr	pc, entry

leave_trial:
	str	r0, held
	ldr	r0, after
	stmib	r0, {r1 - r12}
	str	sp, [r0, #STATE_SP]
	str	lr, [r0, #STATE_LR]
	mrs	r1, cpsr
	str	r1, [r0, #STATE_CPSR]
	ldr	r1, held
	str	r1, [r0]
	ldr	r1, own_sp
	mov	sp, r1
	pop	{r4 - r11, pc}

/* As a kernel does it, down to going on from the frame that ARK leaves. */
hand_over:
	mov	ip, sp
	push	{r4 - r11, ip, lr}
	str	sp, [r0, #12]
	mov	r1, #0x0b000000
	mov	r2, #1
	str	r2, [r1, #8]
1:	wfi
	ldr	r2, [r1, #8]
	cmp	r2, #0
	bne	1b
	str	r2, [r1, #12]
	ldr	r0, [r0, #12]
resume:
	clrex
	ldr	r1, [r0, #64]
	msr	spsr_cxsf, r1
	ldmia	r0, {r0 - pc}^

finish:
	bx	lr
