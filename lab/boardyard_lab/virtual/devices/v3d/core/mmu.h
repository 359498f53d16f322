/* SPDX-License-Identifier: Apache-2.0 */
/* The MMU: a flat page table in the board's RAM, and a TLB that the driver must clear. */
#ifndef V3D_MMU_H
#define V3D_MMU_H

#include <stdbool.h>
#include <stdint.h>

#define PAGE_BYTES 4096u
#define TLB_ENTRIES 1024

struct v3d;

enum mmu_access { MMU_READ, MMU_WRITE };

/* As MMU_VIO_ID names them. Here the TLB is the tile buffer. */
enum mmu_client { CLIENT_L2T = 0x00, CLIENT_TLB = 0x60, CLIENT_CLE = 0x80 };

struct mmu {
    struct tlb_entry {
        uint32_t tags[2]; /* for each kind of access, the page's number plus 1, or 0 */
        uint8_t *page;
    } tlb[TLB_ENTRIES];
    uint8_t void_page[PAGE_BYTES]; /* takes the rest of an access that has hung its queue */
};

void mmu_clear_tlb(struct mmu *mmu);

/* What mmu_page does when the TLB misses. */
uint8_t *mmu_walk(struct v3d *gpu, uint32_t address, enum mmu_access access,
                  enum mmu_client client);

/* Between `bytes` and any range of GPU addresses. */
void mmu_copy(struct v3d *gpu, uint32_t address, uint8_t *bytes, uint32_t length,
              enum mmu_access access, enum mmu_client client);

/* Clears the valid bit of an address's entry in the board's RAM. False if it was not set. */
bool mmu_corrupt(struct v3d *gpu, uint32_t address);

#endif
