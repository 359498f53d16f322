// SPDX-License-Identifier: Apache-2.0
// The `boardyard` command, which is the runner under another name. See docs/reference/on-board.md.
#pragma once

#define COMMAND_NAME "boardyard"
#define COMMAND_BAD_USAGE 2

int command_main(int argc, char **argv);
