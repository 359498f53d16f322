// SPDX-License-Identifier: Apache-2.0
// A trustlet that keeps an append-only log on the SD card, one entry a block. It has no driver.
#include "disk.h"
#include "driverlet/services.h"
#include "secure/service.h"

#define FIRST_SECTOR 2048
#define ENTRIES_MAX (1u << 20)
#define MAGIC 0x474f4c42

static struct entry {
    uint32_t magic, number, size;
    char text[LOG_TEXT_BYTES];
} entry;

static secure_result read_entry(uint32_t number)
{
    if (number >= ENTRIES_MAX)
        return SECURE_ERROR_ITEM_NOT_FOUND;
    if (disk_transfer(DISK_SD, false, FIRST_SECTOR + number, 1, &entry, NULL))
        return SECURE_ERROR_COMMUNICATION;
    return entry.magic == MAGIC && entry.number == number && entry.size <= LOG_TEXT_BYTES
               ? SECURE_OK
               : SECURE_ERROR_ITEM_NOT_FOUND;
}

// The card is the only record of where the log ends, so a restart loses nothing.
static secure_result append(struct secure_param *number, const struct secure_param *text)
{
    uint32_t low = 0, high = ENTRIES_MAX;

    while (low < high) {
        uint32_t middle = (low + high) / 2;
        secure_result found = read_entry(middle);

        if (found == SECURE_ERROR_COMMUNICATION)
            return found;
        if (found == SECURE_OK)
            low = middle + 1;
        else
            high = middle;
    }
    number->a = low;
    entry = (struct entry){MAGIC, low, (uint32_t)text->size, ""};
    if (low == ENTRIES_MAX || text->size > LOG_TEXT_BYTES ||
        !secure_copy_in(entry.text, text, 0, text->size))
        return SECURE_ERROR_EXCESS_DATA;
    return disk_transfer(DISK_SD, true, FIRST_SECTOR + low, 1, &entry, NULL)
               ? SECURE_ERROR_COMMUNICATION
               : SECURE_OK;
}

static secure_result invoke(void *session, uint32_t command,
                            struct secure_param params[SECURE_PARAMS])
{
    secure_result found;

    (void)session;
    if (command == LOG_APPEND &&
        secure_params_are(params, SECURE_VALUE_OUT, SECURE_MEMORY_IN, SECURE_NONE, SECURE_NONE))
        return append(&params[0], &params[1]);
    if (command != LOG_READ ||
        !secure_params_are(params, SECURE_VALUE_IN, SECURE_MEMORY_OUT, SECURE_NONE, SECURE_NONE))
        return SECURE_ERROR_BAD_PARAMETERS;
    if ((found = read_entry(params[0].a)) != SECURE_OK)
        return found;
    params[1].size = entry.size;
    return secure_copy_out(&params[1], 0, entry.text, entry.size) ? SECURE_OK
                                                                  : SECURE_ERROR_SHORT_BUFFER;
}

SECURE_SERVICE(log, .uuid = LOG_UUID, .invoke = invoke);
