// SPDX-License-Identifier: Apache-2.0
#include "script.h"

#include <string.h>

#include "../core/world.h"
#include "bare.h"
#include "contents.h"
#include "oram.h"

#define MOST_ENTRY_BYTES                                                                           \
    (sizeof(struct entry_of_report) + ENIGMA_MOST_IMAGES * sizeof(struct enigma_identity))

_Static_assert(sizeof(struct command) == sizeof(struct enigma_operation), "Segments are commands");

static uint32_t lines[(ENIGMA_CALL_BYTES + 128) / sizeof(uint32_t)];

static uint32_t size_of(enum target target, uint32_t file)
{
    uint32_t size = 0;

    if (target == TARGET_ENIGMA)
        enigma_size(file, &size);
    else
        size = target == TARGET_ORAM ? oram_size(file) : bare_size(target, file);
    return size;
}

static enum enigma_status on_enigma(struct command *operation, void *bytes)
{
    switch (operation->kind) {
    case ENIGMA_CALL_READ:
        return enigma_read(operation->file, operation->offset, bytes, operation->size,
                           &operation->size);
    case ENIGMA_CALL_WRITE:
        return enigma_write(operation->file, operation->offset, bytes, operation->size);
    case ENIGMA_CALL_CREATE:
        return enigma_create(operation->file, NULL);
    case ENIGMA_CALL_REMOVE:
        return enigma_remove(operation->file);
    default:
        return enigma_sync(operation->file);
    }
}

static enum enigma_status operate(enum target target, struct command operation, uint32_t *checksum)
{
    uint32_t offset = operation.offset;
    enum enigma_status status;
    void *bytes = lines;

    if (operation.kind > ENIGMA_CALL_SYNC || operation.size > ENIGMA_CALL_BYTES)
        return ENIGMA_BAD_ARGUMENT;
    if (offset & ENIGMA_FROM_END(0))
        offset = size_of(target, operation.file) - (offset ^ ENIGMA_FROM_END(0));
    if (offset & ENIGMA_FROM_END(0))
        return ENIGMA_BAD_ARGUMENT;
    if (operation.kind == ENIGMA_CALL_WRITE)
        bytes = (void *)contents_make(lines, operation.stamp, offset, operation.size);
    if (target == TARGET_ENIGMA) {
        status = on_enigma(&operation, bytes);
    } else {
        operation.offset = offset;
        status = target == TARGET_ORAM ? oram_operate(&operation, bytes)
                                       : bare_operate(target, &operation, bytes);
    }
    if (!status && operation.kind == ENIGMA_CALL_READ)
        *checksum = contents_checksum(*checksum, bytes, operation.size);
    return status;
}

static enum enigma_status act(const struct command *activity, struct entry_of_report *entry)
{
    enum target target = activity->file;
    uint64_t start_us = world_now_us();
    enum enigma_status status = target == TARGET_ENIGMA ? enigma_begin() : ENIGMA_OK;

    entry->checksum = 1;
    for (uint32_t n = 1; !status && n <= activity->size; n++)
        status = operate(target, activity[n], &entry->checksum);
    entry->delay_us = world_now_us() - start_us;
    if (!status && target == TARGET_ENIGMA)
        status = enigma_end();
    entry->whole_us = world_now_us() - start_us;
    if (status || target == TARGET_ENIGMA)
        return status;
    return bare_forget(target == TARGET_ORAM ? TARGET_SECOND_BARE : target);
}

static enum enigma_status carry_out(const struct script_head *head, const struct command *command,
                                    struct entry_of_report *entry)
{
    bool is_bare = command->file == TARGET_BARE || command->file == TARGET_SECOND_BARE;

    switch (command->file <= TARGET_ORAM ? command->kind : 0) {
    case COMMAND_FORMAT:
        return is_bare ? bare_format(command->file, command->offset)
                       : enigma_format(&head->settings, command->offset, command->size);
    case COMMAND_OPEN:
        return enigma_open(&head->settings);
    case COMMAND_CLOSE:
        return is_bare ? bare_close(command->file) : enigma_close();
    case COMMAND_PROTECT:
        return enigma_protect(command->size);
    case COMMAND_SHUFFLE:
        return enigma_shuffle();
    case COMMAND_SEGMENT:
        return enigma_add_segment((const struct enigma_operation *)(command + 1), command->size);
    case COMMAND_ACTIVITY:
        return act(command, entry);
    case COMMAND_LAY_OUT:
        return oram_lay_out(command + 1, command->size);
    default:
        return ENIGMA_BAD_ARGUMENT;
    }
}

static size_t write_entry(struct entry_of_report *entry, uint32_t shuffles_before, uint8_t *report)
{
    struct enigma_identity identities[ENIGMA_MOST_IMAGES];

    entry->rounds = world_rounds();
    entry->tally = enigma_tally();
    if (entry->kind == COMMAND_OPEN || entry->kind == COMMAND_PROTECT ||
        entry->tally.shuffles > shuffles_before)
        entry->identities = enigma_identities(identities);
    memcpy(report, entry, sizeof(*entry));
    memcpy(report + sizeof(*entry), identities, entry->identities * sizeof(*identities));
    return sizeof(*entry) + entry->identities * sizeof(*identities);
}

size_t script_play(const uint8_t *script, size_t size, uint8_t *report, size_t room)
{
    const struct script_head *head = (const struct script_head *)script;
    const struct command *command = (const struct command *)(head + 1);
    size_t left = size < sizeof(*head) ? 0 : (size - sizeof(*head)) / sizeof(*command), written = 0;
    struct entry_of_report entry = {0};

    if (left)
        contents_set_marker(head->marker);
    while (left && !entry.status && room - written >= MOST_ENTRY_BYTES) {
        size_t length = 1 + (command->kind >= COMMAND_SEGMENT ? (size_t)command->size : 0);
        uint32_t shuffles = enigma_tally().shuffles;

        entry = (struct entry_of_report){.kind = command->kind};
        entry.status = length <= left ? carry_out(head, command, &entry) : ENIGMA_BAD_ARGUMENT;
        if (entry.status || command->kind != COMMAND_SEGMENT)
            written += write_entry(&entry, shuffles, report + written);
        if (!entry.status)
            command += length, left -= length;
    }
    enigma_close();
    for (uint32_t disk = 1; disk <= BARE_DISKS; disk++)
        bare_close(disk);
    return written;
}
