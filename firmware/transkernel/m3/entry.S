/* SPDX-License-Identifier: Apache-2.0 */
#include "core.h"

	.syntax unified
	.thumb

	.section .vectors, "a"
	.word	engine_stack_top
	.word	reset
	.rept	FIRST_LINE_EXCEPTION + 32 - 2
	.word	trap
	.endr

	.text

/* From here on the engine runs only in exceptions, and thread mode has the guest's stack. */
	.global	reset
	.thumb_func
reset:
	ldr	r0, =bss_start
	ldr	r1, =bss_end
	movs	r2, #0
1:	str	r2, [r0], #4
	cmp	r0, r1
	blo	1b
	ldr	r0, =core_spare_stack + 4 * SPARE_STACK_WORDS
	msr	psp, r0
	movs	r0, #2
	msr	control, r0
	isb
	bl	engine_start

	.global	core_idle_loop
	.thumb_func
core_idle_loop:
	wfi
	b	core_idle_loop

	.thumb_func
trap:
	push	{r4 - r11}
	mov	r0, sp
	bl	engine_trap
	pop	{r4 - r11}
	mvn	lr, #2
	bx	lr

/*
 * Pops a guest address and goes to its translation. If that is not in the jump cache it goes to the
 * address itself, which faults, and the engine puts it there.
 */
	.global	core_dispatch
	.thumb_func
core_dispatch:
	push	{r0 - r3}
	mrs	r3, apsr
	ldr	r0, [sp, #16]
	ubfx	r1, r0, #2, #JUMP_CACHE_BITS
	ldr	r2, =core_jump_cache
	add	r2, r2, r1, lsl #3
	ldrd	r1, r2, [r2]
	cmp	r0, r1
	it	eq
	streq	r2, [sp, #16]
	msr	apsr_nzcvq, r3
	pop	{r0 - r3, pc}
