// SPDX-License-Identifier: Apache-2.0
// The same networks on vectors of one lane, for any CPU.
#include "kernels.h"

#if !defined(__aarch64__)
#define KERNEL static
#define INLINE static inline
#define LANES 1

typedef int64_t vector;

#define load(from) (*(from))
#define store(to, item) (*(to) = (item))
#define reversed(item) (item)
#define greater(a, b) (-(vector)((a) > (b)))
#define sort_bitonic_lanes(a, b) ((void)0)
#define store_columns(to, apart, rows) store(to, *(rows))

// By arithmetic, since compilers turn some conditionals into branches that cannot be predicted.
INLINE vector choose(vector mask, vector yes, vector no)
{
    return no ^ ((yes ^ no) & mask);
}

INLINE size_t count_set(const vector masks[8])
{
    return -(masks[0] + masks[1] + masks[2] + masks[3] + masks[4] + masks[5] + masks[6] + masks[7]);
}

#include "merge_sort.h"

const struct sbt_kernels sbt_scalar_kernels = {"scalar", sort, merge};
#endif
