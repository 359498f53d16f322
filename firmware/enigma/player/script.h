// SPDX-License-Identifier: Apache-2.0
// The trustlet of the experiments. It plays a script of file operations, and reports what happened.
// The report gives away the actual image, so a product leaves this out.
#pragma once

#include <enigma/inspection.h>

#define MARKER_BYTES 16

// A script is this, and then commands.
struct script_head {
    struct enigma_settings settings;
    uint8_t marker[MARKER_BYTES]; // inverted, so that it is not in Linux to begin with
};

// They come after the five kinds of operation. What a write writes is made from its `stamp`.
enum command_kind {
    COMMAND_FORMAT = ENIGMA_CALL_SYNC + 1, // the target, with `offset` blocks and room for `size`
    COMMAND_OPEN,
    COMMAND_CLOSE,   // the target
    COMMAND_PROTECT, // with K = `size`
    COMMAND_SHUFFLE,
    COMMAND_SEGMENT,  // adds the next `size` commands to the library
    COMMAND_ACTIVITY, // carries out the next `size` commands on the target
    COMMAND_LAY_OUT,  // the next `size` commands are writes that fill the ORAM's files
};

enum target { TARGET_ENIGMA, TARGET_BARE, TARGET_SECOND_BARE, TARGET_ORAM };

struct command {
    uint8_t kind;
    uint8_t file; // or the target
    uint16_t stamp;
    uint32_t offset;
    uint32_t size;
};

// One for each command but a segment and the operations. The identities follow if they have
// changed.
struct entry_of_report {
    uint32_t kind;
    uint32_t status;
    uint32_t checksum; // Adler-32 of all that was read
    uint32_t delay_us; // until the trustlet's last operation was done
    uint32_t whole_us; // with the sybils' remaining calls, and any shuffle
    uint32_t rounds;   // so far
    uint32_t identities;
    struct enigma_tally tally;
};

// Returns the report's size. It stops at the first command that fails, and closes what is open.
size_t script_play(const uint8_t *script, size_t size, uint8_t *report, size_t room);

// How many times the trustlet has handed calls to Linux.
uint32_t world_rounds(void);
