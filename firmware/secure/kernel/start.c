// SPDX-License-Identifier: Apache-2.0
#include <secure/log.h>

#include "board.h"
#include "kernel.h"

void kernel_start(uintptr_t tree)
{
    mmu_start();
    board_start(tree);
    for (size_t i = 0; i < NORMAL_RAM_RANGES; i++)
        mmu_must_map(board.normal_ram[i].start, board.normal_ram[i].end, MAP_NORMAL_RAM);
    memory_start((uintptr_t)free_start, board.secure_ram_end);
    if (!board.has_seed)
        secure_log("%s gave no seed, so there are no random bytes", board.name);
    calls_start();
}
