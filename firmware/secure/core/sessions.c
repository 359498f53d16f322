// SPDX-License-Identifier: Apache-2.0
#include "sessions.h"

#include <string.h>

const struct secure_service *sessions_find_service(const struct session_table *table,
                                                   const uint8_t uuid[UUID_BYTES])
{
    struct secure_uuid wanted;

    memcpy(&wanted, uuid, sizeof(wanted));
    wanted.time_low = __builtin_bswap32(wanted.time_low);
    wanted.time_mid = __builtin_bswap16(wanted.time_mid);
    wanted.time_high = __builtin_bswap16(wanted.time_high);
    for (size_t i = 0; i < table->service_count; i++)
        if (!memcmp(&table->services[i].uuid, &wanted, sizeof(wanted)))
            return &table->services[i];
    return NULL;
}

static struct session *slot_with(struct session_table *table, uint32_t id)
{
    for (size_t i = 0; i < SESSIONS; i++)
        if (table->sessions[i].id == id)
            return &table->sessions[i];
    return NULL;
}

struct session *sessions_find(struct session_table *table, uint32_t id)
{
    return id ? slot_with(table, id) : NULL;
}

struct session *sessions_add(struct session_table *table, const struct secure_service *service)
{
    struct session *session = slot_with(table, 0);

    if (!session)
        return NULL;
    // When the count wraps, this skips 0 too, which the free slot has.
    while (slot_with(table, ++table->last_id))
        continue;
    *session = (struct session){.id = table->last_id, .service = service};
    return session;
}
