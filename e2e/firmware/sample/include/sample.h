// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0
#pragma once

#define SAMPLE_MICROWATTS 1250000

long sample_root_of(long square);
