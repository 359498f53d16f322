// SPDX-License-Identifier: Apache-2.0
#include "verifier.h"

#include <string.h>

#include "v3d.h"

#define LONGEST_WAIT_US 10000000
#define MOST_BUFFER_BYTES (UINT64_C(64) << 20)
#define EXPRESSIONS                                                                                \
    (RECORDING_ADDRESS_IS_EXPRESSION | RECORDING_VALUE_IS_EXPRESSION |                             \
     RECORDING_EXTENT_IS_EXPRESSION)

struct pass {
    struct verified *found;
    struct space *space;
    struct refusal *refusal;
    uint64_t cap_bytes;
};

static bool refuse(struct pass *pass, const char *reason, const char *why, uint64_t first,
                   uint64_t second)
{
    *pass->refusal = (struct refusal){reason, why, {first, second}, pass->refusal->event};
    return false;
}

static bool check_signature(struct pass *pass, const uint8_t *key)
{
    switch (recording_check_signature(&pass->found->recording, key, key ? 1 : 0)) {
    case RECORDING_TRUSTED:
        return true;
    case RECORDING_UNSIGNED:
        return refuse(pass, "unsigned", "It is not signed. Have the lab sign it.", 0, 0);
    case RECORDING_UNKNOWN_KEY:
        return refuse(pass, "stranger", "It is signed with a key that is not trusted here.", 0, 0);
    default:
        return refuse(pass, "altered", "It has been altered since it was signed.", 0, 0);
    }
}

static bool has_property(const struct recording *recording, const char *key, const char *wanted)
{
    const char *value = recording_find_property(recording, key);

    return value && !strcmp(value, wanted);
}

static void name_banks(struct verified *found)
{
    struct recording_bank bank;

    memset(found->banks, PORT_BANKS, sizeof(found->banks));
    for (uint32_t i = 0; recording_get_bank(&found->recording, i, &bank); i++) {
        const char *block = recording_string(&found->recording, bank.block);

        if (!strcmp(block, "hub"))
            found->banks[i + 1] = PORT_HUB;
        else if (!strcmp(block, "core"))
            found->banks[i + 1] = PORT_CORE;
    }
}

static bool check_buffers(struct pass *pass)
{
    struct verified *found = pass->found;
    struct recording_buffer buffer;

    for (uint32_t i = 0; recording_get_buffer(&found->recording, i, &buffer); i++) {
        uint64_t *total =
            buffer.role == RECORDING_INPUT ? &found->input_bytes : &found->output_bytes;

        if (buffer.role == RECORDING_SYNCED || !buffer.size)
            return refuse(pass, "buffer", "Buffer %lu is no input or output of a fixed size.", i,
                          0);
        if (i == BUFFERS_MAX || buffer.size > MOST_BUFFER_BYTES - *total)
            return refuse(pass, "buffer", "It has over %lu buffers, or over %lu bytes in or out.",
                          BUFFERS_MAX, MOST_BUFFER_BYTES);
        found->buffer_offsets[i] = *total;
        *total += buffer.size;
    }
    return (found->input_bytes && found->output_bytes) ||
           refuse(pass, "buffer", "It needs both an input and an output.", 0, 0);
}

static bool check_access(struct pass *pass, const struct recording_event *event)
{
    struct verified *found = pass->found;
    const struct legal_register *legal = registers_find(found->banks[event->bank], event->address);
    bool writes = event->kind == RECORDING_WRITE;
    bool reads = !writes || (uint32_t)event->extent != UINT32_MAX;
    unsigned use = (reads ? MAY_READ : 0) | (writes ? MAY_WRITE : 0);

    if (!legal || (legal->use & use) != use || event->width != sizeof(uint32_t))
        return refuse(pass, "register",
                      writes ? "A recording may not write so to register 0x%lx of bank %lu."
                             : "A recording may not read so from register 0x%lx of bank %lu.",
                      event->address, event->bank);
    if (event->kind == RECORDING_POLL && (event->link || event->timeout_us > LONGEST_WAIT_US))
        return refuse(pass, "unsupported", "The poll has a body, or lasts over %lu us.",
                      LONGEST_WAIT_US, 0);
    found->reads[legal - legal_registers] += reads;
    found->writes[legal - legal_registers] += writes;
    found->jobs += writes && legal->done_bit;
    return true;
}

static bool check_map(struct pass *pass, const struct recording_event *event)
{
    const struct mapping *mapping = space_map(pass->space, event->address, event->extent, true);
    uint64_t end;

    if (!mapping && pass->space->count == SPACE_MAPPINGS_MAX)
        return refuse(pass, "mapping", "It has over %lu mappings at once.", SPACE_MAPPINGS_MAX, 0);
    if (!mapping)
        return refuse(pass, "mapping", "The %lu bytes at 0x%lx are not whole, free GPU pages.",
                      event->extent, event->address);
    end = ((uint64_t)mapping->pool_page + mapping->pages) << V3D_PAGE_SHIFT;
    if (end > pass->cap_bytes)
        return refuse(pass, "memory", "By here it wants %lu bytes of GPU memory. The cap is %lu.",
                      end, pass->cap_bytes);
    if (end > pass->found->mapped_bytes)
        pass->found->mapped_bytes = end;
    pass->found->mappings++;
    return true;
}

static bool check_is_mapped(struct pass *pass, const struct recording_event *event)
{
    return space_find(pass->space, event->address, event->extent) ||
           refuse(pass, "outside", "The %lu bytes at 0x%lx lie in no one live mapping.",
                  event->extent, event->address);
}

static bool check_dump(struct pass *pass, const struct recording_event *event)
{
    void *trial = port_alloc(event->extent);
    bool unpacks;

    if (!trial)
        return refuse(pass, "memory", "There is no room to unpack %lu bytes.", event->extent, 0);
    unpacks = recording_unpack(&pass->found->recording, event->link - 1, trial, event->extent);
    port_free(trial);
    return unpacks || refuse(pass, "dump", "The upload's dump does not unpack.", 0, 0);
}

static bool check_copy(struct pass *pass, const struct recording_event *event)
{
    unsigned role = event->kind == RECORDING_COPY_IN ? RECORDING_INPUT : RECORDING_OUTPUT;
    struct recording_buffer buffer;

    if (event->bank)
        return refuse(pass, "register", "A recording may not copy through a register.", 0, 0);
    if (!recording_get_buffer(&pass->found->recording, event->link - 1, &buffer) ||
        buffer.role != role)
        return refuse(pass, "buffer", "It copies from an output, or to an input.", 0, 0);
    if (event->value > buffer.size || event->extent > buffer.size - event->value)
        return refuse(pass, "buffer", "The %lu bytes at offset %lu leave their buffer.",
                      event->extent, event->value);
    return check_is_mapped(pass, event);
}

static bool check_event(struct pass *pass, const struct recording_event *event)
{
    struct mapping removed;

    if (event->flags & EXPRESSIONS || event->constraint || event->variable)
        return refuse(pass, "unsupported", "It has a variable or an expression.", 0, 0);
    switch (event->kind) {
    case RECORDING_READ:
    case RECORDING_WRITE:
    case RECORDING_POLL:
        return check_access(pass, event);
    case RECORDING_DELAY:
        return event->value <= LONGEST_WAIT_US ||
               refuse(pass, "unsupported", "The delay is over %lu us.", LONGEST_WAIT_US, 0);
    case RECORDING_MAP:
        return check_map(pass, event);
    case RECORDING_UNMAP:
        return space_unmap(pass->space, event->address, &removed) ||
               refuse(pass, "mapping", "No mapping starts at 0x%lx.", event->address, 0);
    case RECORDING_UPLOAD:
        if (!event->link)
            return refuse(pass, "dump", "The upload's dump is missing.", 0, 0);
        return check_is_mapped(pass, event) && check_dump(pass, event);
    case RECORDING_COPY_IN:
    case RECORDING_COPY_OUT:
        return check_copy(pass, event);
    case RECORDING_WAIT_IRQ:
    case RECORDING_PAGE_TABLE:
    case RECORDING_MARK:
        return true;
    default:
        return refuse(pass, "unsupported", "Kind %lu is no GPURip action.", event->kind, 0);
    }
}

bool verifier_accepts(const void *bytes, size_t size, const uint8_t *key, uint64_t cap_bytes,
                      struct space *space, struct verified *verified, struct refusal *refusal)
{
    struct pass pass = {verified, space, refusal, cap_bytes};
    const struct recording *recording = &verified->recording;
    struct recording_event event;
    size_t offset;

    *verified = (struct verified){0};
    *refusal = (struct refusal){.event = NO_EVENT};
    space->count = 0;
    if (recording_open(&verified->recording, bytes, size, &offset) != RECORDING_OK)
        return refuse(&pass, "malformed", "It is no recording, or is damaged at byte %lu.", offset,
                      0);
    if (!check_signature(&pass, key))
        return false;
    if (!has_property(recording, "system", "gpurip") || !has_property(recording, "device", "v3d"))
        return refuse(&pass, "unsupported", "It is no GPURip recording of a V3D.", 0, 0);
    name_banks(verified);
    if (!check_buffers(&pass))
        return false;
    for (refusal->event = 0; recording_get_event(recording, refusal->event, &event);
         refusal->event++)
        if (is_replayed(&event) && !check_event(&pass, &event))
            return false;
    return true;
}
