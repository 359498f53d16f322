// SPDX-License-Identifier: Apache-2.0
// A second stack, on which a service can wait for Linux although each call into the secure kernel
// runs to its end. It has no guard below it.
#pragma once

// x19 to x30, and the stack pointer.
struct fibre {
    void *saved[10];
    void *frame;
    void (*resume_at)(void); // at first, a function that never returns
    void *stack;
};

void fibre_switch(struct fibre *from, const struct fibre *to);
