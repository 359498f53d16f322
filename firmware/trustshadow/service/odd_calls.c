// SPDX-License-Identifier: Apache-2.0
// Calls whose arguments depend on a command, or on their result.
#include <asm/ioctls.h>
#include <asm/unistd.h>
#include <linux/prctl.h>

#include "parameters.h"

#define TERMINAL_SETTINGS 36

int64_t call_ioctl(const uint64_t *x)
{
    switch ((uint32_t)x[1]) {
    case TCGETS:
        return forward_as(__NR_ioctl, PARAMETERS(V, V, O(TERMINAL_SETTINGS)), x);
    case TCSETS:
    case TCSETSW:
    case TCSETSF:
        return forward_as(__NR_ioctl, PARAMETERS(V, V, I(TERMINAL_SETTINGS)), x);
    case TIOCGWINSZ:
        return forward_as(__NR_ioctl, PARAMETERS(V, V, O(8)), x);
    case TIOCGPGRP:
    case FIONREAD:
        return forward_as(__NR_ioctl, PARAMETERS(V, V, O(4)), x);
    case TIOCSPGRP:
    case FIONBIO:
    case FIOASYNC:
        return forward_as(__NR_ioctl, PARAMETERS(V, V, I(4)), x);
    default:
        return calls_not_covered(__NR_ioctl);
    }
}

int64_t call_prctl(const uint64_t *x)
{
    switch (x[0]) {
    case PR_SET_NAME:
        return forward_as(__NR_prctl, PARAMETERS(V, P), x);
    case PR_GET_NAME:
        return forward_as(__NR_prctl, PARAMETERS(V, O(16)), x);
    case PR_SET_DUMPABLE:
    case PR_SET_PDEATHSIG:
        return forward_as(__NR_prctl, PARAMETERS(V, V), x);
    default:
        return calls_not_covered(__NR_prctl);
    }
}

int64_t call_getgroups(const uint64_t *x)
{
    if (!(int)x[0])
        return forward_as(__NR_getgroups, PARAMETERS(V), x);
    return forward_as(__NR_getgroups, PARAMETERS(V, EACH(OUT_BY_RESULT, 0, 4)), x);
}
