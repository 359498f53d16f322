/* SPDX-License-Identifier: Apache-2.0 */
#include "mmu.h"

#include <inttypes.h>
#include <string.h>

#include "v3d.h"

#define PTE_FRAME 0xffffffu
#define PTE_VALID (1u << 28)
#define PTE_WRITEABLE (1u << 29)
#define ILLEGAL_ADDR_ENABLE (1u << 31)
/* MMU_VIO_ADDR holds the top 32 of the 35 bits that MMU_DEBUG_INFO gives an address. */
#define VIO_ADDR_SHIFT 3

struct violation {
    const char *name;
    uint32_t status, wants_interrupt; /* bits of MMU_CTL */
    uint32_t interrupt;
};

static const struct violation invalid_entry = {"invalid entry", MMU_CTL_PT_INVALID,
                                               MMU_CTL_PT_INVALID_INT, HUB_INT_MMU_PTI};
static const struct violation write_violation = {"write violation", MMU_CTL_WRITE_VIOLATION,
                                                 MMU_CTL_WRITE_VIOLATION_INT, HUB_INT_MMU_WRV};

void mmu_clear_tlb(struct mmu *mmu)
{
    memset(mmu->tlb, 0, sizeof(mmu->tlb));
}

static uint8_t *page_in(const struct ram *ram, uint64_t address)
{
    bool inside = address >= ram->base && address - ram->base + PAGE_BYTES <= ram->size;

    return inside ? ram->bytes + (address - ram->base) : NULL;
}

/* NULL if it is out of reach, and then the queue hangs. */
static uint8_t *physical_page(struct v3d *gpu, uint64_t frame)
{
    uint8_t *page = page_in(&gpu->ram, frame * PAGE_BYTES);

    if (!page && gpu->claimed && !gpu->claimed_in_mid_job)
        page = page_in(&gpu->secure_ram, frame * PAGE_BYTES);
    if (!page)
        v3d_hang(gpu, "no RAM answers at 0x%" PRIx64, frame * PAGE_BYTES);
    return page;
}

static uint8_t *entry_of(struct v3d *gpu, uint32_t address)
{
    uint32_t offset = address / PAGE_BYTES * 4;
    uint8_t *table =
        physical_page(gpu, (uint64_t)REGISTER(gpu, MMU_PT_PA_BASE) + offset / PAGE_BYTES);

    return table ? table + offset % PAGE_BYTES : NULL;
}

/* The job goes on, with the driver's scratch page in place of the one that it wanted. */
static uint8_t *fault(struct v3d *gpu, const struct violation *violation, uint32_t address,
                      enum mmu_client client)
{
    uint32_t scratch = REGISTER(gpu, MMU_ILLEGAL_ADDR);

    gpu->counts.mmu_faults++;
    if (!(REGISTER(gpu, MMU_CTL) & violation->status)) {
        v3d_log(gpu, "MMU fault at 0x%08x: %s", address, violation->name);
        REGISTER(gpu, MMU_CTL) |= violation->status;
        REGISTER(gpu, MMU_VIO_ADDR) = address >> VIO_ADDR_SHIFT;
        REGISTER(gpu, MMU_VIO_ID) = client;
    }
    if (REGISTER(gpu, MMU_CTL) & violation->wants_interrupt)
        REGISTER(gpu, HUB_INT_STS) |= violation->interrupt;
    if (scratch & ILLEGAL_ADDR_ENABLE)
        return physical_page(gpu, scratch & ~ILLEGAL_ADDR_ENABLE);
    v3d_hang(gpu, "no scratch page takes the access at 0x%08x", address);
    return NULL;
}

static uint8_t *translate(struct v3d *gpu, uint32_t address, enum mmu_access access,
                          enum mmu_client client)
{
    uint32_t number = address / PAGE_BYTES, entry = number | PTE_VALID | PTE_WRITEABLE;
    uint8_t *page;

    if (REGISTER(gpu, MMU_CTL) & MMU_CTL_ENABLE) {
        const uint8_t *in_table = entry_of(gpu, address);

        if (!in_table)
            return NULL;
        memcpy(&entry, in_table, sizeof(entry));
    }
    if (!(entry & PTE_VALID))
        return fault(gpu, &invalid_entry, address, client);
    if (access == MMU_WRITE && !(entry & PTE_WRITEABLE))
        return fault(gpu, &write_violation, address, client);
    if ((page = physical_page(gpu, entry & PTE_FRAME))) {
        gpu->mmu.tlb[number % TLB_ENTRIES] = (struct tlb_entry){
            .tags = {[MMU_READ] = number + 1, [MMU_WRITE] = entry & PTE_WRITEABLE ? number + 1 : 0},
            .page = page,
        };
    }
    return page;
}

uint8_t *mmu_walk(struct v3d *gpu, uint32_t address, enum mmu_access access, enum mmu_client client)
{
    uint8_t *page = translate(gpu, address, access, client);

    return page ? page : memset(gpu->mmu.void_page, 0, PAGE_BYTES);
}

void mmu_copy(struct v3d *gpu, uint32_t address, uint8_t *bytes, uint32_t length,
              enum mmu_access access, enum mmu_client client)
{
    while (length) {
        uint32_t offset = address % PAGE_BYTES;
        uint32_t piece = length < PAGE_BYTES - offset ? length : PAGE_BYTES - offset;
        uint8_t *memory = mmu_page(gpu, address, access, client) + offset;

        if (access == MMU_WRITE)
            memcpy(memory, bytes, piece);
        else
            memcpy(bytes, memory, piece);
        address += piece;
        bytes += piece;
        length -= piece;
    }
}

bool mmu_corrupt(struct v3d *gpu, uint32_t address)
{
    uint8_t *in_table = REGISTER(gpu, MMU_CTL) & MMU_CTL_ENABLE ? entry_of(gpu, address) : NULL;
    uint32_t entry;

    if (!in_table)
        return false;
    memcpy(&entry, in_table, sizeof(entry));
    memcpy(in_table, &(uint32_t){entry & ~PTE_VALID}, sizeof(entry));
    gpu->mmu.tlb[address / PAGE_BYTES % TLB_ENTRIES] = (struct tlb_entry){0};
    return entry & PTE_VALID;
}
