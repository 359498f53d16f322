// SPDX-License-Identifier: Apache-2.0
// Shielded processes and their threads. Only one runs at a time, since the secure kernel takes one
// call at a time. Whenever it asks Linux for anything, though, others may run and change its
// process.
#pragma once

#include <secure/fibre.h>
#include <secure/service.h>
#include <shadow_protocol.h>

#include "paths.h"
#include "regions.h"

#define MAX_DESCRIPTORS 1024
#define SIGNALS 64
#define THREAD_STACK_BYTES (48 << 10)

// switch.S knows the layout of these two.
struct registers {
    uint64_t x[31], sp, pc, pstate, thread_pointer;
};

struct vectors {
    _Alignas(16) uint64_t q[32][2];
    uint64_t status, control;
};

struct action {
    uint64_t handler, flags, restorer, mask; // As Linux lays it out
};

// What a program has given epoll to hand back, which is often a pointer.
struct watch {
    bool is_used;
    int16_t poller, descriptor;
    uint64_t data;
};

struct process {
    struct process *next;
    struct application *application;
    unsigned thread_count;
    bool has_ended;

    uint64_t *table;
    uint64_t break_start, break_now;
    struct regions regions;

    char folder[PATH_BYTES], program[PATH_BYTES];
    struct open_file *files[MAX_DESCRIPTORS]; // Only those that were opened by a path
    bool is_open[MAX_DESCRIPTORS], closes_on_exec[MAX_DESCRIPTORS];
    struct watch watches[MAX_DESCRIPTORS];
    unsigned watch_count; // No later one is in use

    struct action actions[SIGNALS];
    uint64_t previous_handlers[SIGNALS];
    uint64_t reported_calls[8];
};

struct signal_stack {
    uint64_t start, flags, size;
};

struct thread {
    struct process *process;
    unsigned number;
    uint64_t ticket;        // Until a session has claimed it
    struct thread *creator; // Until that has finished with it
    bool has_ended;

    struct registers registers;
    struct vectors vectors;
    uint64_t set_id_at, clear_id_at;
    uint64_t data_at;

    const void *futex_owner; // NULL unless it waits
    uint64_t futex_at;
    uint32_t futex_bits;

    struct signal_stack signal_stack;
    unsigned signal_count;
    struct shadow_signal signals[SHADOW_MAX_SIGNALS];

    // What a system call holds, kept here since its session may close while it waits.
    struct open_file *held_file;
    char *exec_strings;

    struct fibre fibre;
    _Alignas(16) uint8_t stack[THREAD_STACK_BYTES];
};

extern struct thread *current, *threads[SHADOW_MAX_THREADS];
extern struct process *processes;

// threads.c
struct thread *thread_create(struct process *process, void (*start)(void));
struct process *process_create(struct application *application, const struct process *parent);
void thread_destroy(struct thread *thread);
// Runs it, on its own stack, until it asks something of Linux.
void thread_resume(struct thread *thread);
void thread_suspend(void);
_Noreturn void thread_run_program(void);
// Of its process. None of them runs again, whatever Linux does.
void threads_end_others(void);
_Noreturn void process_end(int status);

// Ends the current process alone, and says which check it was.
_Noreturn void fail(const char *check);
void *allocate(size_t size); // Zeroed. Without room, the process ends

// asking.c. The marshalling buffer, and requests through it. Results are Linux's, with -errno.
extern const struct secure_param *exchange;

#define ARGUMENTS(...) ((const uint64_t[6]){__VA_ARGS__})
#define CALL(number, ...) ask(REQUEST_CALL, number, ARGUMENTS(__VA_ARGS__))
#define PROGRAM_CALL(number, ...) ask(REQUEST_PROGRAM_CALL, number, ARGUMENTS(__VA_ARGS__))
#define ASK(kind, ...) ask(kind, 0, ARGUMENTS(__VA_ARGS__))

int64_t ask(enum shadow_request_kind kind, uint32_t number, const uint64_t arguments[6]);
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);

// Both return the zombie's address of the bytes.
uint64_t data_put(size_t offset, const void *from, size_t size);
uint64_t data_address(size_t offset);
void data_get(void *to, size_t offset, size_t size);
void page_get(void *to);

static inline bool is_error(int64_t result)
{
    return result < 0 && result >= -4095;
}

// switch.S
enum stop { STOP_EXCEPTION, STOP_INTERRUPT };
enum stop user_enter(struct registers *registers);
void vectors_save(struct vectors *to);
void vectors_load(const struct vectors *from);
