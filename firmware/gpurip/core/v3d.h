// SPDX-License-Identifier: Apache-2.0
// V3D 4.2's registers and bits, by the names that Linux has for them.
#pragma once

#define V3D_PAGE_SHIFT 12
#define V3D_PAGE_BYTES (1u << V3D_PAGE_SHIFT)
#define V3D_PAGES (1u << 20)
#define V3D_PTE_FRAMES (1u << 24)
#define V3D_PTE_VALID (1u << 28)
#define V3D_PTE_WRITEABLE (1u << 29)

// The hub and the core have these alike.
#define INT_STS 0x50
#define INT_CLR 0x58
#define INT_MSK_SET 0x60
#define INT_MSK_CLR 0x64

#define HUB_AXICFG 0x00
#define HUB_AXICFG_MAX_LEN 0xfu
#define HUB_IDENT1 0x0c
#define HUB_IDENT1_VERSION 0xffu
#define HUB_IDENT1_VERSION_4_2 0x24u
#define HUB_INT_TFUC (1u << 1)
#define HUB_INT_MMU_WRV (1u << 5)
#define HUB_INT_MMU_FAULTS (7u << 3)
#define MMUC_CONTROL 0x1000
#define MMUC_CONTROL_ENABLE (1u << 0)
#define MMUC_CONTROL_FLUSH (1u << 1)
#define MMUC_CONTROL_FLUSHING (1u << 2)
#define MMU_CTL 0x1200
#define MMU_CTL_ENABLE (1u << 0)
#define MMU_CTL_TLB_CLEAR (1u << 2)
#define MMU_CTL_TLB_CLEARING (1u << 7)
#define MMU_CTL_WRITE_VIOLATION_INT_ABORT (3u << 10)
#define MMU_CTL_PT_INVALID_ENABLE (1u << 16)
#define MMU_CTL_PT_INVALID_INT_ABORT (3u << 18)
#define MMU_CTL_CAP_EXCEEDED_INT_ABORT (3u << 25)
#define MMU_PT_PA_BASE 0x1204
#define MMU_ILLEGAL_ADDR 0x1230
#define MMU_ILLEGAL_ADDR_ENABLE (1u << 31)

#define CTL_L2TCACTL 0x30
#define CTL_L2TCACTL_L2TFLS (1u << 0)
#define CTL_L2TCACTL_FLM_CLEAN (2u << 1)
#define CTL_L2TCACTL_TMUWCF (1u << 8)
#define CTL_L2TFLSTA 0x34
#define CTL_L2TFLEND 0x38
#define CTL_INT_FRDONE (1u << 0)
#define CTL_INT_FLDONE (1u << 1)
#define CTL_INT_OUTOMEM (1u << 2)
#define CTL_INT_GMPV (1u << 5)
#define CTL_INT_CSDDONE (1u << 7)
#define CLE_CT0CA 0x110
#define CLE_CT1CA 0x114
#define CLE_CT0RA 0x118
#define CLE_CT1RA 0x11c
#define CSD_CURRENT_CFG4 0x930

#define BRIDGE_REVISION 0x00
#define BRIDGE_REVISION_MAJOR(revision) ((revision) >> 8 & 0xff)
#define BRIDGE_SW_INIT_0 0x08
#define BRIDGE_SW_INIT_1 0x0c
