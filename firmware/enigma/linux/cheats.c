// SPDX-License-Identifier: Apache-2.0
#include "cheats.h"

#include <err.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "calls.h"

enum cheat { NONE, PEEK, FORGE, REUSE, MISPLACE, DROP_READ, DROP_WRITE, DROP_SYNC, CHEATS };

static const char *const names[CHEATS] = {
    "none", "peek", "forge", "reuse", "misplace", "drop-read", "drop-write", "drop-sync",
};

static enum cheat planned;
static atomic_long chances_left;

void cheats_plan(const char *name, unsigned long spared)
{
    while (strcmp(names[planned], name))
        if (++planned == CHEATS)
            errx(2, "There is no cheat %s.", name);
    chances_left = spared;
}

static bool is_a_chance(const struct enigma_call *call)
{
    switch (planned) {
    case NONE:
        return false;
    case MISPLACE:
        return call->kind == ENIGMA_CALL_READ && call->start;
    case PEEK:
    case DROP_READ:
        return call->kind == ENIGMA_CALL_READ;
    case DROP_WRITE:
        return call->kind == ENIGMA_CALL_WRITE;
    case DROP_SYNC:
        return call->kind == ENIGMA_CALL_SYNC && call->disk >> 63;
    default:
        return call->kind <= ENIGMA_CALL_WRITE;
    }
}

// Whatever it does, it tells the secure world that all went well.
int cheats_execute(const struct enigma_call *call, uint8_t *bare_bytes)
{
    struct enigma_call changed = *call;
    int answer = 0;

    if (!is_a_chance(call) || chances_left--)
        return call_execute(call, bare_bytes);
    changed.references[0] ^= planned == FORGE;
    changed.start -= planned == MISPLACE;
    if (planned == PEEK)
        answer = call_peek(call);
    if (planned == FORGE)
        answer = call_execute(&changed, bare_bytes);
    if (planned < DROP_READ)
        call_execute(planned == MISPLACE ? &changed : call, bare_bytes);
    if (planned == REUSE)
        answer = call_execute(call, bare_bytes);
    printf("%s %s\n", names[planned], answer ? "refused" : "accepted");
    return 0;
}
