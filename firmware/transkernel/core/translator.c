/* SPDX-License-Identifier: Apache-2.0 */
#include "translator.h"

#include <stddef.h>

#include "instruction.h"

#define BLOCK_INSTRUCTIONS 32
#define BLOCK_EXITS (BLOCK_INSTRUCTIONS + 1)
#define BLOCK_PLACES (2 * BLOCK_EXITS)
#define BLOCK_HALFWORDS (BLOCK_INSTRUCTIONS * INSTRUCTION_HALFWORDS + 4 * BLOCK_EXITS)

struct block {
    struct translator *translator;
    struct thumb out;
    struct exit {
        uint16_t *branch;
        uint32_t guest;
    } exits[BLOCK_EXITS];
    unsigned exit_count;
};

static uint32_t host_of(const struct translator *translator, const uint16_t *code)
{
    return translator->code_at + 2 * (code - translator->code);
}

/* Slots hold a place's number plus one. */
static uint32_t *slot_of(const struct translator *translator, uint32_t guest)
{
    uint32_t mask = 2 * translator->place_room - 1;

    for (uint32_t at = guest / 4 * 0x9e3779b1u >> 8;; at++) {
        uint32_t *slot = &translator->index[at & mask];

        if (!*slot || translator->places[*slot - 1].guest == guest)
            return slot;
    }
}

static uint32_t look_up(const struct translator *translator, uint32_t guest)
{
    uint32_t number = *slot_of(translator, guest);

    return number ? translator->places[number - 1].host : 0;
}

static struct place *add_place(struct block *block, uint32_t guest)
{
    struct translator *translator = block->translator;
    struct place *place = &translator->places[translator->place_count++];

    *place = (struct place){.guest = guest, .host = host_of(translator, block->out.at)};
    return place;
}

static struct place *add_entry(struct block *block, uint32_t guest)
{
    struct place *place = add_place(block, guest);

    *slot_of(block->translator, guest) = block->translator->place_count;
    return place;
}

static void add_exit(struct block *block, uint16_t *branch, uint32_t guest)
{
    block->exits[block->exit_count++] = (struct exit){branch, guest};
}

static void start_block(struct block *block, struct translator *translator)
{
    block->translator = translator;
    block->out.at = translator->code + translator->code_halfwords;
    block->out.instructions = block->exit_count = 0;
}

/* A branch to what has no code yet gets a trap, which is a place of its target's. */
static void end_block(struct block *block)
{
    struct translator *translator = block->translator;

    for (struct exit *exit = block->exits; exit < block->exits + block->exit_count; exit++) {
        uint32_t host = look_up(translator, exit->guest);

        if (host && thumb_aim(exit->branch, host - host_of(translator, exit->branch)))
            continue;
        add_place(block, exit->guest);
        thumb_aim(exit->branch, 2 * (block->out.at - exit->branch));
        thumb_trap(&block->out, block->out.at - exit->branch);
    }
    translator->code_halfwords = block->out.at - translator->code;
}

/* Returns whether the next instruction can be reached from it. */
static bool add_instruction(struct block *block, uint32_t guest)
{
    struct translator *translator = block->translator;
    const struct surroundings *surroundings = &translator->surroundings;
    struct place *place = add_entry(block, guest);
    struct instruction instruction = {
        .surroundings = surroundings,
        .word = surroundings->text[(guest - surroundings->text_start) / 4],
        .pc = guest,
        .host = place->host,
    };

    instruction_translate(&instruction, &block->out, place);
    if (instruction.draft.branch)
        add_exit(block, instruction.draft.branch, instruction.draft.target);
    if (instruction.draft.has_rule)
        ++*(instruction.is_identity ? &translator->identities : &translator->amendments);
    return instruction.falls_through;
}

/* It goes on past calls and conditional branches, so that a call returns to the next place. */
static void translate_block(struct translator *translator, uint32_t guest)
{
    struct block block;
    unsigned count = 0;

    start_block(&block, translator);
    while (add_instruction(&block, guest)) {
        guest += 4;
        if (++count == BLOCK_INSTRUCTIONS || !translator_can_fetch(translator, guest) ||
            look_up(translator, guest)) {
            add_place(&block, guest);
            add_exit(&block, thumb_branch(&block.out, ALWAYS, false), guest);
            break;
        }
    }
    end_block(&block);
}

void translator_flush(struct translator *translator, const struct ark_hook *hooks, unsigned count)
{
    for (uint32_t slot = 0; slot < 2 * translator->place_room; slot++)
        translator->index[slot] = 0;
    translator->code_halfwords = translator->place_count = 0;
    for (const struct ark_hook *hook = hooks; hook < hooks + count; hook++) {
        struct block block;

        start_block(&block, translator);
        add_entry(&block, hook->function);
        if (hook->service == ARK_STAND_IN)
            add_exit(&block, thumb_branch(&block.out, ALWAYS, false), hook->other);
        else
            thumb_trap(&block.out, TRAP_SERVICE + hook->service);
        end_block(&block);
    }
}

bool translator_can_fetch(const struct translator *translator, uint32_t guest)
{
    const struct surroundings *surroundings = &translator->surroundings;

    return guest % 4 == 0 && guest >= surroundings->text_start && guest < surroundings->text_end;
}

uint32_t translator_enter(struct translator *translator, uint32_t guest)
{
    uint32_t host = look_up(translator, guest);

    if (host || translator->code_halfwords + BLOCK_HALFWORDS > translator->code_room ||
        translator->place_count + BLOCK_PLACES > translator->place_room)
        return host;
    translate_block(translator, guest);
    return look_up(translator, guest);
}

bool translator_is_nearly_full(const struct translator *translator)
{
    return translator->code_halfwords > translator->code_room / 8 * 7 ||
           translator->place_count > translator->place_room / 8 * 7;
}

void translator_link(struct translator *translator, uint32_t trap, uint32_t host)
{
    struct thumb out = {.at = translator_code(translator, trap)};
    uint16_t *branch = out.at - thumb_trap_number(out.at);

    /* A conditional branch may not reach, and then goes on passing through here. */
    thumb_aim(thumb_branch(&out, ALWAYS, false), host - trap);
    thumb_aim(branch, host - host_of(translator, branch));
}

const struct place *translator_place_of(const struct translator *translator, uint32_t host)
{
    uint32_t low = 0, high = translator->place_count;

    if (!translator_holds(translator, host))
        return NULL;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;

        if (translator->places[middle].host <= host)
            low = middle;
        else
            high = middle;
    }
    return &translator->places[low];
}
