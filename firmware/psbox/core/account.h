// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
/*
 * A box's view of one rail: the meter's readings inside its balloons, and idle power between them.
 * A meter reports late, so balloons wait here until it has caught up with them.
 */
#ifndef PSBOX_ACCOUNT_H
#define PSBOX_ACCOUNT_H

#include "portable.h"

#define ACCOUNT_BALLOONS 4096u

struct account_balloon {
    int64_t start_ns;
    int64_t end_ns; /* NEVER_NS while it is open */
};

struct account {
    /* Energy between two times that the meter has passed. Returns 0 or a negative errno. */
    int (*meter)(void *rail, int64_t from_ns, int64_t to_ns, uint64_t *energy_nj);
    void *rail;
    uint64_t energy_nj; /* in the balloons, as far as they are settled */
    int64_t held_ns;
    uint32_t idle_uw;
    bool overflowed;
    uint32_t opened, settled;
    struct account_balloon balloons[ACCOUNT_BALLOONS];
};

struct account_view {
    uint64_t energy_nj;
    int64_t held_ns;
};

/* These alternate, with times that never go back. Closing returns when the balloon started. */
void account_open(struct account *account, int64_t now_ns);
int64_t account_close(struct account *account, int64_t now_ns);

/*
 * Books the next stretch of time, and gives what the box saw in it.
 * Returns 0, the meter's error, or -EOVERFLOW if too many balloons had to wait.
 */
int account_settle(struct account *account, int64_t from_ns, int64_t to_ns,
                   struct account_view *seen);

/* Takes all that was booked so far for idle power, and starts from nothing. */
void account_take_as_idle(struct account *account);

#endif
