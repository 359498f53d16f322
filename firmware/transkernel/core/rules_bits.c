/* SPDX-License-Identifier: Apache-2.0 */
#include "rules.h"

/* The M3 extends, but does not add in the same instruction. */
void rule_extend(struct instruction *in)
{
    bool is_unsigned = bits(in->word, 22, 1), is_byte = !bits(in->word, 20, 1);
    bool adds = register_at(in, 16) != PC;
    unsigned m = plain_source(in, 0), n = adds ? plain_source(in, 16) : PC;
    unsigned d = plain_result(in, 12), extended = d == n ? take_temporary(in) : d;

    thumb_32(&in->draft.out, 0xfa0f | is_byte << 6 | is_unsigned << 4,
             0xf080 | extended << 8 | bits(in->word, 10, 2) << 4 | m);
    if (adds)
        thumb_alu(&in->draft.out, ADD, false, d, n, extended, UNSHIFTED);
}

/* REV, REV16, RBIT and REVSH. */
void rule_reverse(struct instruction *in)
{
    unsigned kind = bits(in->word, 22, 1) << 1 | bits(in->word, 7, 1);
    unsigned m = plain_source(in, 0), d = plain_result(in, 12);

    thumb_32(&in->draft.out, 0xfa90 | m, 0xf080 | d << 8 | kind << 4 | m);
}

void rule_count_zeros(struct instruction *in)
{
    unsigned m = plain_source(in, 0), d = plain_result(in, 12);

    thumb_32(&in->draft.out, 0xfab0 | m, 0xf080 | d << 8 | m);
}

void rule_extract_field(struct instruction *in)
{
    unsigned low = bits(in->word, 7, 5), width_less_one = bits(in->word, 16, 5);
    unsigned n = plain_source(in, 0), d = plain_result(in, 12);

    refuse_if(in, low + width_less_one > 31);
    thumb_field(&in->draft.out, bits(in->word, 22, 1) ? UBFX : SBFX, d, n, low, width_less_one);
}

/* From PC it inserts zeros. */
void rule_insert_field(struct instruction *in)
{
    unsigned low = bits(in->word, 7, 5), high = bits(in->word, 16, 5);
    unsigned n = register_at(in, 0) == PC ? PC : plain_source(in, 0);
    unsigned d = source_and_result(in, register_at(in, 12), NOT_SP);

    refuse_if(in, high < low);
    thumb_field(&in->draft.out, BFI, d, n, low, high);
}

void rule_saturate(struct instruction *in)
{
    bool shifts_right = bits(in->word, 6, 1);
    unsigned amount = bits(in->word, 7, 5), n = plain_source(in, 0), d = plain_result(in, 12);

    /* Thumb-2 has no shift by 32 here, and one by 31 gives the same. */
    if (shifts_right && !amount)
        amount = 31;
    change_flags(in);
    thumb_field(&in->draft.out, (bits(in->word, 22, 1) ? USAT : SSAT) | shifts_right << 5, d, n,
                amount, bits(in->word, 16, 5));
}
