// SPDX-License-Identifier: Apache-2.0
// QEMU's virt, whose device tree says how much RAM each world has.
#include <libfdt.h>
#include <secure/log.h>

#include "board.h"
#include "gicv3.h"
#include "kernel.h"

#define TREE_BYTES 0x100000
#define PCIE_END 0x40000000

struct board board = {
    .name = "virt",
    .uart = 0x09000000,
    .devices = {{0x08000000, 0x0e000000}},
};

static struct address_range read_range(const void *tree, const char *path)
{
    int size;
    const fdt64_t *cells = fdt_getprop(tree, fdt_path_offset(tree, path), "reg", &size);

    if (!cells || size != 2 * sizeof(*cells))
        secure_panic("the device tree gives no range for %s", path);
    return (struct address_range){fdt64_ld(cells), fdt64_ld(cells) + fdt64_ld(cells + 1)};
}

// The tree goes on to Linux, so the seed must leave it.
static void take_seed(void *tree)
{
    int node = fdt_path_offset(tree, "/secure-chosen"), size;
    const void *seed = fdt_getprop(tree, node, "rng-seed", &size);

    if (!seed || size < BOARD_SEED_BYTES)
        return;
    memcpy(board.seed, seed, BOARD_SEED_BYTES);
    board.has_seed = !fdt_nop_property(tree, node, "rng-seed");
}

static bool announce_to_linux(void *tree)
{
    int node;

    if (fdt_open_into(tree, tree, TREE_BYTES))
        return false;
    node = fdt_path_offset(tree, "/firmware");
    node = fdt_add_subnode(tree, node < 0 ? fdt_add_subnode(tree, 0, "firmware") : node, "optee");
    return !fdt_setprop_string(tree, node, "compatible", "linaro,optee-tz") &&
           !fdt_setprop_string(tree, node, "method", "smc") && !fdt_pack(tree);
}

void board_start(uintptr_t address)
{
    void *tree = (void *)address;

    mmu_must_map(address, address + TREE_BYTES, MAP_NORMAL_RAM);
    board.normal_ram[0] = read_range(tree, "/memory");
    board.secure_ram_end = read_range(tree, "/secram").end;
    board.devices[1] = (struct address_range){board.secure_ram_end, PCIE_END};
    take_seed(tree);
    if (!announce_to_linux(tree))
        secure_panic("the device tree takes no /firmware/optee");
    gicv3_start();
}
