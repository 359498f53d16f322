// SPDX-License-Identifier: Apache-2.0
// Reads sensors' files at an even pace, for the lab host's on-board meter.
#pragma once

// Takes INTERVAL_NS FILE..., and prints a line for each round until it is killed: the clock before
// the first file and after the last, then each file's number, or "nan" if it had none to give.
// Exits if a file cannot be opened or its device has gone.
_Noreturn void sensors_main(int count, char **arguments);
