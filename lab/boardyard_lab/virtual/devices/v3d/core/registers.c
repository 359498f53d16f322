/* SPDX-License-Identifier: Apache-2.0 */
/* What reading and writing each register does. One that is not named here only holds its value. */
#include "v3d.h"

#define MMU_CTL_FAULTS (MMU_CTL_WRITE_VIOLATION | MMU_CTL_PT_INVALID | MMU_CTL_CAP_EXCEEDED)

static uint32_t csd_status(const struct v3d *gpu)
{
    const struct queue *queue = &gpu->queues[QUEUE_COMPUTE];

    return (queue->has_next ? CSD_STATUS_HAVE_QUEUED_DISPATCH : 0) |
           (queue->state != QUEUE_IDLE ? CSD_STATUS_HAVE_CURRENT_DISPATCH : 0) |
           (gpu->compute.jobs_done & 0xff) << 4;
}

/* With the current address, it is how Linux's watchdog tells that a list is moving. */
static uint32_t return_address(const struct control_list *list)
{
    return list->supertile.running ? list->supertile.return_to : list->return_to;
}

uint32_t v3d_read(struct v3d *gpu, uint32_t offset)
{
    uint64_t batches = gpu->compute.batches_unfinished;

    gpu->counts.register_accesses++;
    switch (offset) {
    /* A Raspberry Pi 4's: version 4.2 with an MMU, and one core of eight QPUs. */
    case HUB_UIFCFG: return 0x00000045;
    case HUB_IDENT1: return 0x000e1124;
    case HUB_IDENT2: return 0x00000100;
    case HUB_IDENT3: return 0x00000e00;
    case CTL_IDENT0: return 0x04443356;
    case CTL_IDENT1: return 0x81001422;
    case CTL_IDENT2: return 0x40078121;
    case MMU_DEBUG_INFO: return 0x550;
    case BRIDGE_REVISION: return 0x200;

    case CLE_CT0CA: return gpu->lists[LIST_BIN].at;
    case CLE_CT1CA: return gpu->lists[LIST_RENDER].at;
    case CLE_CT0RA: return return_address(&gpu->lists[LIST_BIN]);
    case CLE_CT1RA: return return_address(&gpu->lists[LIST_RENDER]);
    case CLE_BFC: return gpu->lists[LIST_BIN].jobs_done & 0xff;
    case CLE_RFC: return gpu->lists[LIST_RENDER].jobs_done & 0xff;
    case CSD_STATUS: return csd_status(gpu);
    case CSD_CURRENT_CFG4: return (uint32_t)(batches ? batches - 1 : 0);
    }
    if (offset >= CSD_CURRENT_CFG0 && offset <= CSD_CURRENT_CFG6)
        return gpu->compute.cfg[(offset - CSD_CURRENT_CFG0) / 4];
    return REGISTER(gpu, offset);
}

static void write_mmu_ctl(struct v3d *gpu, uint32_t value)
{
    uint32_t old = REGISTER(gpu, MMU_CTL);
    uint32_t settings = value & ~(MMU_CTL_FAULTS | MMU_CTL_TLB_CLEAR | MMU_CTL_TLB_CLEARING);

    if (value & MMU_CTL_TLB_CLEAR || (value ^ old) & MMU_CTL_ENABLE)
        mmu_clear_tlb(&gpu->mmu);
    REGISTER(gpu, MMU_CTL) = settings | (old & MMU_CTL_FAULTS & ~value);
}

/* As FNV-1a does it. */
static void note_write(uint64_t *digest, uint32_t offset, uint32_t value)
{
    const uint64_t write = (uint64_t)offset << 32 | value;

    for (unsigned int shift = 0; shift < 64; shift += 8)
        *digest = (*digest ^ (write >> shift & 0xff)) * 0x100000001b3;
}

void v3d_write(struct v3d *gpu, uint32_t offset, uint32_t value)
{
    uint32_t block = offset & CORE;

    gpu->counts.register_accesses++;
    note_write(&gpu->counts.writes_digest, offset, value);
    if (offset == BRIDGE_SW_INIT_0) {
        if (value & SW_INIT_V3D_CLK_108 && !REGISTER(gpu, offset))
            v3d_reset_by_driver(gpu);
        REGISTER(gpu, offset) = value & SW_INIT_V3D_CLK_108;
        return;
    }
    if (REGISTER(gpu, BRIDGE_SW_INIT_0))
        return; /* it is held in reset */

    switch (offset) {
    case HUB_INT_STS:
    case CTL_INT_STS:
    case HUB_INT_MSK_STS:
    case CTL_INT_MSK_STS:
    case MMU_VIO_ID:
    case MMU_VIO_ADDR: return;
    case HUB_INT_SET:
    case CTL_INT_SET: REGISTER(gpu, block + HUB_INT_STS) |= value; return;
    case HUB_INT_CLR:
    case CTL_INT_CLR: REGISTER(gpu, block + HUB_INT_STS) &= ~value; return;
    case HUB_INT_MSK_SET:
    case CTL_INT_MSK_SET: REGISTER(gpu, block + HUB_INT_MSK_STS) |= value; return;
    case HUB_INT_MSK_CLR:
    case CTL_INT_MSK_CLR: REGISTER(gpu, block + HUB_INT_MSK_STS) &= ~value; return;
    case MMU_CTL: write_mmu_ctl(gpu, value); return;
    /* These caches are not modelled, so their flushes are over at once. */
    case MMUC_CONTROL: value &= MMUC_CONTROL_ENABLE; break;
    case CTL_L2TCACTL: value &= ~(L2TCACTL_L2TFLS | L2TCACTL_TMUWCF); break;
    }
    REGISTER(gpu, offset) = value;
    switch (offset) {
    case CSD_QUEUED_CFG0: v3d_submit(gpu, QUEUE_COMPUTE); break;
    case CLE_CT0QEA: v3d_submit(gpu, QUEUE_BIN); break;
    case CLE_CT1QEA: v3d_submit(gpu, QUEUE_RENDER); break;
    case TFU_ICFG: v3d_log(gpu, "the TFU job hangs: that unit is not modelled"); break;
    }
}

bool v3d_interrupt(const struct v3d *gpu)
{
    return (REGISTER(gpu, HUB_INT_STS) & ~REGISTER(gpu, HUB_INT_MSK_STS)) ||
           (REGISTER(gpu, CTL_INT_STS) & ~REGISTER(gpu, CTL_INT_MSK_STS));
}
