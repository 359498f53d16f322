// SPDX-License-Identifier: Apache-2.0
// A service of the secure world, which Linux programs call through libteec. One call runs at a
// time, on the caller's core and to its end, so a service needs no locks.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// GlobalPlatform's codes, which libteec names TEEC_*. A service may return any other number too.
typedef uint32_t secure_result;
#define SECURE_OK 0u
#define SECURE_ERROR_GENERIC 0xffff0000u
#define SECURE_ERROR_ACCESS_DENIED 0xffff0001u
#define SECURE_ERROR_EXCESS_DATA 0xffff0004u
#define SECURE_ERROR_BAD_FORMAT 0xffff0005u
#define SECURE_ERROR_BAD_PARAMETERS 0xffff0006u
#define SECURE_ERROR_BAD_STATE 0xffff0007u
#define SECURE_ERROR_ITEM_NOT_FOUND 0xffff0008u
#define SECURE_ERROR_NOT_SUPPORTED 0xffff000au
#define SECURE_ERROR_OUT_OF_MEMORY 0xffff000cu
#define SECURE_ERROR_BUSY 0xffff000du
#define SECURE_ERROR_COMMUNICATION 0xffff000eu
#define SECURE_ERROR_SECURITY 0xffff000fu
#define SECURE_ERROR_SHORT_BUFFER 0xffff0010u
#define SECURE_ERROR_TARGET_DEAD 0xffff3024u

#define SECURE_PARAMS 4
#define SECURE_MAX_BUFFER_BYTES (1u << 20)

enum secure_kind {
    SECURE_NONE = 0,
    SECURE_VALUE_IN = 1,
    SECURE_VALUE_OUT = 2,
    SECURE_VALUE_INOUT = 3,
    SECURE_MEMORY_IN = 5,
    SECURE_MEMORY_OUT = 6,
    SECURE_MEMORY_INOUT = 7,
};

struct secure_param {
    enum secure_kind kind;
    uint32_t a, b; // A value. One that only goes out starts as 0
    size_t size;   // A buffer's. Set it to tell the caller how much was written, or is needed
    struct {       // The kernel's own
        const struct shared_region *region;
        size_t start, capacity;
    } window;
};

// Whether the caller passed just these kinds. Check that before reading any parameter.
static inline bool secure_params_are(const struct secure_param params[SECURE_PARAMS],
                                     enum secure_kind first, enum secure_kind second,
                                     enum secure_kind third, enum secure_kind fourth)
{
    return params[0].kind == first && params[1].kind == second && params[2].kind == third &&
           params[3].kind == fourth;
}

// The only ways to a caller's buffer, and only during the call. Each copies nothing and returns
// false if the range leaves the buffer, or the buffer does not go that way. Linux can change the
// buffer at any time, so copy each byte in once, and check the copy.
__attribute__((warn_unused_result)) bool secure_copy_in(void *to, const struct secure_param *from,
                                                        size_t offset, size_t size);
__attribute__((warn_unused_result)) bool
secure_copy_out(const struct secure_param *to, size_t offset, const void *from, size_t size);

// Laid out as TEEC_UUID, so that one initializer serves both worlds.
struct secure_uuid {
    uint32_t time_low;
    uint16_t time_mid, time_high;
    uint8_t rest[8];
};

// Outputs go back to the caller whatever the result. `open` and `close` are optional.
struct secure_service {
    const char *name;
    struct secure_uuid uuid;
    // What it leaves in `*session` is given to the other two. If it fails, there is no `close`.
    secure_result (*open)(void **session, struct secure_param params[SECURE_PARAMS]);
    secure_result (*invoke)(void *session, uint32_t command,
                            struct secure_param params[SECURE_PARAMS]);
    // Also runs when the program ends without closing.
    void (*close)(void *session);
};

// At file scope: SECURE_SERVICE(adder, .uuid = ADDER_UUID, .invoke = add);
#define SECURE_SERVICE(NAME, ...)                                                                  \
    __attribute__((used, section("secure_services"), aligned(8)))                                  \
    const struct secure_service NAME##_service = {.name = #NAME, __VA_ARGS__}
