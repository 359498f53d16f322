// SPDX-License-Identifier: Apache-2.0
// For a port that has no signals: port_take_preemption and port_preempt_at, by watching its clock.
#pragma once

#include <stdint.h>

// When a wait must end: at its deadline, or at the preemption if that comes first.
uint64_t preemption_timer_cut(uint64_t deadline_us);
