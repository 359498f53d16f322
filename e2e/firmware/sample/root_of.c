// SPDX-License-Identifier: Apache-2.0
#include <math.h>

#include "sample.h"

long sample_root_of(long square)
{
    return lround(sqrt((double)square));
}
