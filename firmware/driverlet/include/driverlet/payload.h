// SPDX-License-Identifier: Apache-2.0 OR GPL-2.0
#pragma once

// The data of a test request. A word tells its own place, so that one seen in a register can be
// traced to the request's buffer.
static inline unsigned int payload_word(unsigned int tag, unsigned int index)
{
    return (tag + index) * 0x9e3779b1u;
}
