/* SPDX-License-Identifier: Apache-2.0 */
#include "rules.h"

#include <stddef.h>

struct encoding {
    uint32_t mask, value;
    void (*rule)(struct instruction *in); /* NULL keeps it from the broader ones below */
};

static const struct encoding unconditional[] = {
    {0xfffbffff, 0xf1080080, rule_mask_interrupts},
    {0xffffffff, 0xf57ff01f, rule_barrier}, /* CLREX */
    {0xffffffe0, 0xf57ff040, rule_barrier}, /* DSB and DMB */
    {0xfffffff0, 0xf57ff060, rule_barrier}, /* ISB */
    {0xff30f000, 0xf510f000, rule_nothing}, /* PLD */
    {0xff30f010, 0xf710f000, rule_nothing},
    {0, 0, NULL},
};

static const struct encoding conditional[] = {
    {0x0e000000, 0x0a000000, rule_branch},
    {0x0e400000, 0x08000000, rule_transfer_many},
    {0x0e000000, 0x04000000, rule_transfer},
    {0x0e000010, 0x06000000, rule_transfer},

    {0x0fc000f0, 0x00000090, rule_multiply},
    {0x0ff000f0, 0x00600090, rule_multiply},
    {0x0f9000f0, 0x00800090, rule_multiply_long},
    {0x0f800ff0, 0x01800f90, rule_exclusive},
    {0x0e0000f0, 0x00000090, NULL},
    {0x0e000090, 0x00000090, rule_extra_transfer},

    {0x0fffffd0, 0x012fff10, rule_branch_to_register},
    {0x0fff0ff0, 0x016f0f10, rule_count_zeros},
    {0x0fff0fff, 0x010f0000, rule_read_status},
    {0x0ff6fff0, 0x0120f000, rule_write_status},
    {0x0ff00090, 0x01000080, rule_multiply_halves},
    {0x0ff0f090, 0x01600080, rule_multiply_halves},
    {0x0fb00000, 0x03000000, rule_move_half},
    {0x0ffffffe, 0x0320f000, rule_nothing}, /* NOP and YIELD */
    {0x0fffffff, 0x0320f014, rule_nothing}, /* CSDB: the M3 does not speculate */
    {0x0d900000, 0x01000000, NULL},
    {0x0c000000, 0x00000000, rule_data_processing},

    {0x0fa003f0, 0x06a00070, rule_extend},
    {0x0fbf0f70, 0x06bf0f30, rule_reverse},
    {0x0fa00030, 0x06a00010, rule_saturate},
    {0x0fd0f0f0, 0x0710f010, rule_divide},
    {0x0fa00070, 0x07a00050, rule_extract_field},
    {0x0fe00070, 0x07c00010, rule_insert_field},

    {0x0fff0fff, 0x0e1d0f70, rule_read_current_task},
    {0x0fff0fff, 0x0e1d0f50, rule_read_user_register},
    {0x0fff0fff, 0x0e100f30, rule_read_cache_type},
    {0x0fff0f10, 0x0e070f10, rule_maintain_cache},
    {0x0ff00fef, 0x0c500f0e, rule_read_counter},
    {0, 0, NULL},
};

void apply_rule(struct instruction *in)
{
    const struct encoding *encoding = in->word >> 28 > ALWAYS ? unconditional : conditional;

    while ((in->word & encoding->mask) != encoding->value)
        encoding++;
    refuse_if(in, !encoding->rule);
    if (encoding->rule)
        encoding->rule(in);
}
