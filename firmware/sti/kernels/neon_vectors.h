// SPDX-License-Identifier: Apache-2.0
/* What both sets of NEON kernels share: all but the dot product. */
#include <arm_neon.h>
#include <string.h>

#define INLINE KERNEL inline __attribute__((always_inline))
#define LANES 4
#define FLOAT_TILE_TOKENS 8

typedef float32x4_t floats;
typedef int32x4_t ints;
typedef uint8x16_t bytes;
typedef uint8x16x4_t dictionary;

#define load vld1q_f32
#define store vst1q_f32
#define splat vdupq_n_f32
#define fused(a, b, c) vfmaq_f32(c, a, b)
#define larger vmaxnmq_f32
#define to_ints vcvtnq_s32_f32
#define to_floats vcvtq_f32_s32
#define from_bits vreinterpretq_f32_s32

#define load_bytes vld1q_u8
#define load_dictionary vld1q_u8_x4
#define shift_down(values, count) ((values) >> (count))
#define join(low, high, low_bits) ((low) | (high) << (low_bits))

INLINE void store_levels(int8_t *to, ints values)
{
    int16x4_t shorts = vqmovn_s32(values);
    int32_t four = vget_lane_s32(vreinterpret_s32_s8(vqmovn_s16(vcombine_s16(shorts, shorts))), 0);
    memcpy(to, &four, sizeof four);
}

/* A look-up costs more for each register of its table. */
INLINE bytes look_up(const dictionary *entries, bytes indexes, int bits)
{
    indexes &= vdupq_n_u8((1 << bits) - 1);
    if (bits <= 4)
        return vqtbl1q_u8(entries->val[0], indexes);
    if (bits == 5)
        return vqtbl2q_u8((uint8x16x2_t){{entries->val[0], entries->val[1]}}, indexes);
    return vqtbl4q_u8(*entries, indexes);
}
