// SPDX-License-Identifier: Apache-2.0
// OP-TEE's protocol, as far as Linux's optee driver needs it of this kernel. Services need none of
// it.
#pragma once

#include <stdint.h>

// The function in a secure monitor call's first register.
#define SMC_CALL_WITH_MESSAGE 0x32000004u
#define SMC_OS_REVISION 0xb2000001u
#define SMC_EXCHANGE_CAPABILITIES 0xb2000009u
#define SMC_DISABLE_SHM_CACHE 0xb200000au
#define SMC_ENABLE_SHM_CACHE 0xb200000bu
#define SMC_PROTOCOL_UID 0xbf00ff01u
#define SMC_PROTOCOL_REVISION 0xbf00ff03u

// What comes back in that register.
#define SMC_OK 0u
#define SMC_NO_FREE_THREAD 1u
#define SMC_BAD_ADDRESS 4u
#define SMC_NOT_AVAILABLE 7u
#define SMC_UNKNOWN_FUNCTION 0xffffffffu

#define CAPABILITY_DYNAMIC_SHM (1u << 2)
#define CAPABILITY_NULL_BUFFER (1u << 4)

enum message_command {
    MESSAGE_OPEN_SESSION,
    MESSAGE_INVOKE,
    MESSAGE_CLOSE_SESSION,
    MESSAGE_CANCEL,
    MESSAGE_REGISTER,
    MESSAGE_UNREGISTER,
};

enum message_origin {
    ORIGIN_KERNEL = 3,
    ORIGIN_SERVICE = 4,
};

// Up to 7, a parameter's attributes are an enum secure_kind, and its memory is registered memory.
#define ATTRIBUTE_PHYSICAL_IN 9u
#define ATTRIBUTE_PHYSICAL_OUT 10u
#define ATTRIBUTE_PHYSICAL_INOUT 11u
#define ATTRIBUTE_META (1u << 8)
#define ATTRIBUTE_PAGE_LIST (1u << 9)

// Opening a session puts the UUID and the caller's identity before the service's four.
#define MESSAGE_META_PARAMS 2
#define MESSAGE_MAX_PARAMS 6

struct message_header {
    uint32_t command, function, session, cancel_id, padding, result, origin, param_count;
};

struct message_param {
    uint64_t attributes;
    union {
        struct {
            uint64_t a, b, c;
        } value;
        struct {
            uint64_t start, size, cookie;
        } memory;
        uint8_t uuid[16];
    };
};

struct message {
    struct message_header header;
    struct message_param params[MESSAGE_MAX_PARAMS];
};
