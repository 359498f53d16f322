// SPDX-License-Identifier: Apache-2.0
// The images on the card, and the parts of Enigma that work on all of them.
#pragma once

#include <enigma/inspection.h>

#include "sybils.h"

#define NOT_REDEEMED UINT32_MAX

struct image {
    uint64_t name;
    uint64_t former_name;
    uint32_t lineage; // which of the first K images it stems from
    uint32_t age;     // in shuffles that have left its name alone
    bool is_actual;
    bool has_grown[ENIGMA_MOST_FILES]; // by a block, since Linux last wrote any metadata
    struct table table;
    struct sybil sybil;

    // In this round, if it has a call.
    const struct enigma_call *call;
    struct step step;
    uint32_t blocks[ENIGMA_CALL_BLOCKS]; // for which each reference was redeemed
};

struct volume {
    bool is_open;
    enum enigma_status fault;
    struct enigma_settings settings;
    struct enigma_tally tally;
    uint32_t disk_blocks;
    uint32_t room_blocks;
    uint32_t k; // 0 until it is protected
    uint64_t commits;
    uint32_t count;
    struct image images[ENIGMA_MOST_IMAGES];
    uint8_t buffer[ENIGMA_CALL_BYTES]; // the actual image's file data, on its way
};

extern struct volume volume;

#define for_each_image(each)                                                                       \
    for (struct image *each = volume.images; each < volume.images + volume.count; each++)

// Keeps the first fault, and returns it.
static inline enum enigma_status volume_fail(enum enigma_status fault)
{
    return volume.fault = volume.fault ? volume.fault : fault;
}

static inline bool volume_is_read_only(void)
{
    return volume.k && volume.settings.read_only;
}

// rounds.c

// The actual image takes this step, if any, and each sybil its next. False if none had one.
bool round_of_steps(const struct step *actual);
// Gives every image this call.
void round_of_all(enum enigma_call_kind kind);
// What the trustlet does before an activity's first round and after its last is padded too.
void round_start_gap(void);
void round_end_gap(void);
void round_note_disk_use(void);

// store.c

// All images change on the card at once, or none does.
void store_commit(void);
void store_erase(void);
// Files are as they were last synced.
enum enigma_status store_load(void);

// identities.c. All images must be unmounted.

uint64_t identities_new_name(void);
void identities_multiply(uint32_t k);
void identities_shuffle(void);
