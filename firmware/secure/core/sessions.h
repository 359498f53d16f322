// SPDX-License-Identifier: Apache-2.0
// The services, and the sessions that are open to them.
#pragma once

#include <secure/service.h>

#define SESSIONS 64
#define UUID_BYTES 16

struct session {
    uint32_t id; // 0 while the slot is free
    const struct secure_service *service;
    void *state;
};

struct session_table {
    const struct secure_service *services;
    size_t service_count;
    uint32_t last_id;
    struct session sessions[SESSIONS];
};

// `uuid` is in the order in which it is written. Each gives NULL if there is none.
const struct secure_service *sessions_find_service(const struct session_table *table,
                                                   const uint8_t uuid[UUID_BYTES]);
struct session *sessions_find(struct session_table *table, uint32_t id);

// A slot with an id of its own, or NULL if all are taken. Zero the id to give it back.
struct session *sessions_add(struct session_table *table, const struct secure_service *service);
