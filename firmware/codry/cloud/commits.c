// SPDX-License-Identifier: Apache-2.0
#include "commits.h"

#include <lz4.h>
#include <stdlib.h>
#include <string.h>

#include "buffers.h"
#include "history.h"
#include "world.h"

// A message, with no predictions in it, and what came of it.
struct entry {
    enum message_kind kind;
    size_t size;
    void *body;
    uint64_t key;
    enum outcome outcome;
    uint32_t results[MOST_OPS]; // predicted, until it is answered
};

struct commit_tally commit_tally;

static struct commit_options options;
static struct entry *journal;
static size_t entry_count, journal_room;
static size_t answered; // entries, up to the last commit that has been
static size_t cursor;   // the entry that the stack is to make next
static bool is_astray, has_injected;
static bool client_is_in_step; // or else it must first roll back to the cursor
static struct message message;

static void forget_from(size_t number)
{
    while (entry_count > number)
        free(journal[--entry_count].body);
    answered = number;
}

void commits_start(const struct commit_options *given)
{
    options = *given;
    commit_tally = (struct commit_tally){0};
    forget_from(0);
    commits_rewind();
}

bool commits_are_astray(void)
{
    return is_astray;
}

void commits_rewind(void)
{
    cursor = 0;
    is_astray = has_injected = client_is_in_step = false;
}

static void send(enum message_kind kind, uint32_t number, size_t size)
{
    message.kind = kind;
    message.number = number;
    message.size = size;
    world_send(&message);
    commit_tally.sync_bytes += kind == MESSAGE_MEMORY ? size : 0;
}

// A restarted stack that strays from the journal just makes the rollback go further back.
static void bring_client_in_step(void)
{
    if (client_is_in_step)
        return;
    forget_from(cursor);
    message.words[0] = options.returns_memory ? START_RETURNS_MEMORY : 0;
    send(MESSAGE_START, cursor, sizeof(message.words[0]));
    client_is_in_step = true;
}

static struct entry *made_before(enum message_kind kind, const void *body, size_t size)
{
    struct entry *entry = cursor < entry_count ? &journal[cursor] : NULL;

    if (!entry || entry->kind != kind || entry->size != size || memcmp(entry->body, body, size))
        return NULL;
    cursor++;
    commit_tally.replayed++;
    return entry;
}

static struct entry *add_entry(enum message_kind kind, const void *body, size_t size)
{
    bring_client_in_step();
    if (entry_count == journal_room &&
        !(journal = reallocarray(journal, journal_room = 2 * journal_room + 64, sizeof(*journal))))
        world_fail("There is no memory left.");
    journal[entry_count] = (struct entry){
        .kind = kind, .size = size, .body = memcpy(world_allocate(size), body, size)};
    cursor = ++entry_count;
    return &journal[entry_count - 1];
}

static bool receive_answer(bool waits)
{
    while (world_receive(&message, waits)) {
        if (message.kind == MESSAGE_ANSWER)
            return true;
        if (message.kind != MESSAGE_MEMORY || !buffers_take_pages(message.bytes, message.size))
            world_fail("The client sends what is not due.");
        commit_tally.sync_bytes += message.size;
    }
    return false;
}

static void validate(struct entry *entry)
{
    uint32_t results[MOST_OPS] = {0};

    if (message.size != entry->size / sizeof(struct op) * sizeof(*results))
        world_fail("The client's answer does not fit its commit.");
    memcpy(results, message.words, message.size);
    history_learn(entry->key, results);
    answered = entry - journal + 1;
    if (entry->outcome == OUTCOME_SPECULATED && memcmp(entry->results, results, sizeof(results))) {
        entry->outcome = OUTCOME_MISPREDICTED;
        commit_tally.mispredictions++;
        is_astray = true;
        forget_from(answered);
    }
    memcpy(entry->results, results, sizeof(results));
}

// Returns whether all commits are answered.
static bool take_answers(bool waits)
{
    for (size_t next = answered; next < entry_count; next++) {
        if (journal[next].kind != MESSAGE_COMMIT)
            continue;
        if (!receive_answer(waits))
            return false;
        validate(&journal[next]);
    }
    return true;
}

void commits_poll(void)
{
    // With no commit left to answer, anything more can only be the link's end.
    if (take_answers(false) && receive_answer(false))
        world_fail("The client answers what was not asked.");
}

// Spoils the last value that the commit reads. One that is due waits for the last one's rollback,
// or it would be undone before it could be found.
static void inject(const struct op *ops, size_t count, uint32_t *results)
{
    uint64_t number = commit_tally.speculated, due = 0;

    for (uint32_t n = 0; n < options.injection_count; n++)
        due += options.injections[n] <= number;
    while (count && ops[count - 1].kind == OP_WRITE)
        count--;
    if (!count || due == commit_tally.injected || has_injected)
        return;
    results[count - 1] ^= ops[count - 1].kind == OP_POLL ? 1 : 1u << number * 7 % 32;
    commit_tally.injected++;
    has_injected = true;
}

enum outcome commits_make(const struct op *ops, size_t count, uint64_t place,
                          uint32_t results[MOST_OPS])
{
    const size_t size = count * sizeof(*ops);
    struct entry *entry = is_astray ? NULL : made_before(MESSAGE_COMMIT, ops, size);

    memset(results, 0, MOST_OPS * sizeof(*results));
    if (!is_astray && !entry) {
        entry = add_entry(MESSAGE_COMMIT, ops, size);
        entry->key = history_key(ops, count, place);
        memcpy(message.ops, ops, size);
        if (options.speculates && ops[count - 1].kind != OP_AWAIT_IRQ &&
            history_predict(entry->key, entry->results)) {
            entry->outcome = OUTCOME_SPECULATED;
            inject(ops, count, entry->results);
            for (size_t n = 0; n < count; n++) {
                message.ops[n].is_predicted = true;
                message.ops[n].predicted = entry->results[n];
            }
        }
        send(MESSAGE_COMMIT, 0, size);
        commit_tally.commits++;
        commit_tally.speculated += entry->outcome == OUTCOME_SPECULATED;
        commit_tally.round_trips += entry->outcome == OUTCOME_WAITED;
        if (entry->outcome == OUTCOME_WAITED)
            take_answers(true);
    }
    if (is_astray)
        return OUTCOME_MISPREDICTED;
    memcpy(results, entry->results, sizeof(entry->results));
    return entry->outcome;
}

void commits_send_edits(const uint8_t *edits, size_t size, bool compresses)
{
    if (is_astray || made_before(MESSAGE_MEMORY, edits, size))
        return;
    add_entry(MESSAGE_MEMORY, edits, size);
    if (compresses) {
        send(MESSAGE_MEMORY, size,
             LZ4_compress_default((const char *)edits, (char *)message.bytes, size,
                                  sizeof(message.bytes)));
    } else {
        memcpy(message.bytes, edits, size);
        send(MESSAGE_MEMORY, 0, size);
    }
}

void commits_end(void)
{
    if (is_astray)
        return;
    bring_client_in_step();
    send(MESSAGE_END, 0, 0);
    commit_tally.round_trips++;
    take_answers(true);
    if (!is_astray && (!receive_answer(true) || message.size))
        world_fail("The client does not confirm the end.");
}
