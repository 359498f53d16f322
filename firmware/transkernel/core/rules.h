/* SPDX-License-Identifier: Apache-2.0 */
/* The translation rules. Each writes the body of an instruction, whose condition is seen to. */
#ifndef RULES_H
#define RULES_H

#include "instruction.h"

void apply_rule(struct instruction *in);

/* rules_arithmetic.c */
void rule_data_processing(struct instruction *in);
void rule_move_half(struct instruction *in);
void rule_multiply(struct instruction *in);
void rule_multiply_long(struct instruction *in);
void rule_multiply_halves(struct instruction *in);
void rule_divide(struct instruction *in);

/* rules_bits.c */
void rule_extend(struct instruction *in);
void rule_reverse(struct instruction *in);
void rule_count_zeros(struct instruction *in);
void rule_extract_field(struct instruction *in);
void rule_insert_field(struct instruction *in);
void rule_saturate(struct instruction *in);

/* rules_memory.c */
void rule_transfer(struct instruction *in);
void rule_extra_transfer(struct instruction *in);
void rule_transfer_many(struct instruction *in);
void rule_exclusive(struct instruction *in);

/* rules_control.c */
void return_through_link(struct instruction *in);
void rule_branch(struct instruction *in);
void rule_branch_to_register(struct instruction *in);
void rule_read_status(struct instruction *in);
void rule_write_status(struct instruction *in);
void rule_mask_interrupts(struct instruction *in);
void rule_barrier(struct instruction *in);
void rule_nothing(struct instruction *in);
void rule_maintain_cache(struct instruction *in);
void rule_read_current_task(struct instruction *in);
void rule_read_user_register(struct instruction *in);
void rule_read_cache_type(struct instruction *in);
void rule_read_counter(struct instruction *in);

#endif
