// SPDX-License-Identifier: Apache-2.0
// The zombie: a Linux process that holds a shielded one's descriptors and address ranges, and
// makes its system calls. It has a thread for each of the other's. Nothing here is trusted.
#pragma once

#include <shadow_protocol.h>
#include <stdbool.h>
#include <stddef.h>

// The proxy's own descriptors lie from here up, out of the program's way.
#define FIRST_OWN_DESCRIPTOR 900
#define PROXY_ERROR_STATUS 125

// session.c
struct session {
    int device;
    uint32_t id;
};

struct buffer {
    int id;
    void *bytes;
    size_t size;
};

bool session_open(struct session *session);
void session_close(const struct session *session);
// In a child of fork, which has inherited those of its parent's threads.
void sessions_close_others(const struct session *kept);
bool buffer_allocate(const struct session *session, size_t size, struct buffer *buffer);
void buffer_free(const struct buffer *buffer);
// `buffer` may be NULL. Returns the secure world's result.
uint32_t session_invoke(const struct session *session, enum shadow_command command,
                        const struct buffer *buffer, uint64_t number);

// serving.c
struct zombie {
    struct session session;
    struct buffer buffer;
    struct shadow_exchange *exchange;
    char **command; // Only of the first
};

// Until the thread ends.
void zombie_run(struct zombie zombie);
void zombie_attach(struct zombie *zombie);
__attribute__((format(printf, 1, 2))) _Noreturn void give_up(const char *format, ...);

// requests.c
int64_t serve(struct zombie *zombie, const struct shadow_request *request);

// cloning.c
int64_t serve_fork(struct zombie *zombie, uint64_t ticket);
int64_t serve_thread(uint64_t ticket);
int64_t serve_exec(const struct zombie *zombie);

// signals.c
int64_t serve_action(const uint64_t *arguments);
_Noreturn void serve_death(int signal);
void signals_hand_over(struct shadow_exchange *exchange);
// The C library has put in its own handlers for threads.
void signals_reinstall(void);
// Blocks all. False, with nothing changed, if one has come already.
bool signals_hold(uint64_t *mask);
void signals_release(uint64_t mask);

// Both give -errno. The second gives SHADOW_RESTART rather than make the call after a signal.
int64_t plain_call(uint32_t number, const uint64_t arguments[6]);
int64_t program_call(uint32_t number, const uint64_t arguments[6]);
#define ARGUMENTS(...) ((const uint64_t[6]){__VA_ARGS__})
