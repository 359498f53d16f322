// SPDX-License-Identifier: Apache-2.0
#include "nano.h"

#include <string.h>

#define FLUSH_TIMEOUT_US 100000
#define OWN_PAGES (NANO_OWN_BYTES / V3D_PAGE_BYTES)
#define ZEROS_PAGE (OWN_PAGES - 2)
#define SCRATCH_PAGE (OWN_PAGES - 1)
#define CORE_INTERRUPTS                                                                            \
    (CTL_INT_FRDONE | CTL_INT_FLDONE | CTL_INT_OUTOMEM | CTL_INT_GMPV | CTL_INT_CSDDONE)
#define HUB_INTERRUPTS (HUB_INT_TFUC | HUB_INT_MMU_FAULTS)
#define MMU_SETTINGS                                                                               \
    (MMU_CTL_ENABLE | MMU_CTL_PT_INVALID_ENABLE | MMU_CTL_PT_INVALID_INT_ABORT |                   \
     MMU_CTL_WRITE_VIOLATION_INT_ABORT | MMU_CTL_CAP_EXCEEDED_INT_ABORT)

bool nano_await_clear(enum port_bank bank, uint32_t offset, uint32_t bits)
{
    uint64_t deadline_us = port_now_us() + FLUSH_TIMEOUT_US;
    bool is_late;

    do {
        // In this order, so that a stall between the two cannot pass for a timeout.
        is_late = port_now_us() > deadline_us;
        if (!(port_read(bank, offset) & bits))
            return true;
    } while (!is_late);
    return false;
}

static void reset(void)
{
    bool is_second_revision = BRIDGE_REVISION_MAJOR(port_read(PORT_BRIDGE, BRIDGE_REVISION)) == 2;
    uint32_t init = is_second_revision ? BRIDGE_SW_INIT_0 : BRIDGE_SW_INIT_1;

    port_write(PORT_BRIDGE, init, 1);
    port_write(PORT_BRIDGE, init, 0);
    if (is_second_revision) // Its reset may write to the hub's first register
        port_write(PORT_HUB, HUB_AXICFG, HUB_AXICFG_MAX_LEN);
    for (enum port_bank bank = PORT_HUB; bank <= PORT_CORE; bank++) {
        port_write(bank, INT_MSK_SET, UINT32_MAX);
        port_write(bank, INT_CLR, UINT32_MAX);
    }
}

static void bring_up(struct nano *nano)
{
    port_write(PORT_CORE, CTL_L2TFLSTA, 0);
    port_write(PORT_CORE, CTL_L2TFLEND, UINT32_MAX);
    port_write(PORT_HUB, MMU_PT_PA_BASE, nano->table_frame);
    port_write(PORT_HUB, MMU_CTL, MMU_SETTINGS);
    port_write(PORT_HUB, MMU_ILLEGAL_ADDR,
               (nano->table_frame + SCRATCH_PAGE) | MMU_ILLEGAL_ADDR_ENABLE);
    port_write(PORT_HUB, MMUC_CONTROL, MMUC_CONTROL_ENABLE);
    port_write(PORT_CORE, INT_MSK_CLR, CORE_INTERRUPTS);
    port_write(PORT_HUB, INT_MSK_CLR, HUB_INTERRUPTS);
    nano->has_stale_tlb = true;
}

void nano_restart(struct nano *nano)
{
    reset();
    bring_up(nano);
}

void nano_rebuild(struct nano *nano)
{
    reset();
    memset(nano->table, 0, NANO_OWN_BYTES);
    bring_up(nano);
}

const char *nano_acquire(struct nano *nano, size_t pool_bytes)
{
    size_t size = NANO_OWN_BYTES + pool_bytes;
    struct port_memory memory;
    const char *trouble = port_acquire(size, &memory);

    if (trouble)
        return trouble;
    if ((memory.bus_address + size) >> V3D_PAGE_SHIFT > V3D_PTE_FRAMES)
        trouble = "The memory is out of the GPU's reach.";
    else if ((port_read(PORT_HUB, HUB_IDENT1) & HUB_IDENT1_VERSION) != HUB_IDENT1_VERSION_4_2)
        trouble = "The GPU is no V3D 4.2.";
    if (trouble) {
        port_release();
        return trouble;
    }
    *nano = (struct nano){.table = (uint32_t *)memory.bytes,
                          .pool = memory.bytes + NANO_OWN_BYTES,
                          .table_frame = memory.bus_address >> V3D_PAGE_SHIFT};
    nano_rebuild(nano);
    return NULL;
}

void nano_release(struct nano *nano)
{
    reset();
    port_release();
    *nano = (struct nano){0};
}

static uint32_t entry_of(const struct nano *nano, const struct mapping *mapping, uint32_t page)
{
    if (page >= mapping->own_pages)
        return (nano->table_frame + ZEROS_PAGE) | V3D_PTE_VALID;
    return (nano->table_frame + OWN_PAGES + mapping->pool_page + page) | V3D_PTE_VALID |
           (mapping->is_writeable ? V3D_PTE_WRITEABLE : 0);
}

void nano_map(struct nano *nano, const struct mapping *mapping)
{
    for (uint32_t i = 0; i < mapping->pages; i++)
        nano->table[mapping->page + i] = entry_of(nano, mapping, i);
    nano->has_stale_tlb = true;
}

void nano_unmap(struct nano *nano, const struct mapping *mapping)
{
    memset(nano->table + mapping->page, 0, mapping->pages * sizeof(*nano->table));
    nano->has_stale_tlb = true;
}

bool nano_is_intact(const struct nano *nano, const struct mapping *mapping)
{
    for (uint32_t i = 0; i < mapping->pages; i++)
        if (nano->table[mapping->page + i] != entry_of(nano, mapping, i))
            return false;
    return true;
}

bool nano_flush_tlb(struct nano *nano)
{
    if (!nano->has_stale_tlb)
        return true;
    nano->has_stale_tlb = false;
    port_write(PORT_HUB, MMUC_CONTROL, MMUC_CONTROL_ENABLE | MMUC_CONTROL_FLUSH);
    if (!nano_await_clear(PORT_HUB, MMUC_CONTROL, MMUC_CONTROL_FLUSHING))
        return false;
    port_write(PORT_HUB, MMU_CTL, MMU_SETTINGS | MMU_CTL_TLB_CLEAR);
    return nano_await_clear(PORT_HUB, MMU_CTL, MMU_CTL_TLB_CLEARING);
}

bool nano_clean_caches(void)
{
    port_write(PORT_CORE, CTL_L2TCACTL, CTL_L2TCACTL_TMUWCF);
    if (!nano_await_clear(PORT_CORE, CTL_L2TCACTL, CTL_L2TCACTL_TMUWCF))
        return false;
    port_write(PORT_CORE, CTL_L2TCACTL, CTL_L2TCACTL_L2TFLS | CTL_L2TCACTL_FLM_CLEAN);
    return nano_await_clear(PORT_CORE, CTL_L2TCACTL, CTL_L2TCACTL_L2TFLS);
}

uint32_t nano_mmu_faults(void)
{
    return port_read(PORT_HUB, INT_STS) & HUB_INT_MMU_FAULTS;
}

uint32_t nano_progress(void)
{
    static const uint16_t offsets[] = {CSD_CURRENT_CFG4, CLE_CT0CA, CLE_CT0RA, CLE_CT1CA,
                                       CLE_CT1RA};
    uint32_t mixed = 0;

    for (size_t i = 0; i < sizeof(offsets) / sizeof(*offsets); i++)
        mixed = mixed * 31 + port_read(PORT_CORE, offsets[i]);
    return mixed;
}
