# SPDX-License-Identifier: Apache-2.0
# Names, offsets and bits are those of Linux 6.12's v3d_regs.h. The bases are a Raspberry Pi 4's.
name: v3d
title: Broadcom V3D 4.2
drivers: [v3d_]
blocks:
  hub:
    base: 0xfec00000
    size: 0x4000
    registers:
      HUB_AXICFG: {at: 0x00, about: The longest burst on the bus, fields: {MAX_LEN: 3:0}}
      HUB_UIFCFG: {at: 0x04, about: How tiled images lie in memory}
      HUB_IDENT0: {at: 0x08, access: ro, about: The hub's signature}
      HUB_IDENT1:
        at: 0x0c
        access: ro
        about: The version, and the units that are there
        fields: {TVER: 3:0, REV: 7:4, NCORES: 11:8, NHOSTS: 15:12, WITH_L3C: 16, WITH_TFU: 17, WITH_TSY: 18, WITH_MSO: 19}
      HUB_IDENT2: {at: 0x10, access: ro, about: The cache's size and whether there is an MMU, fields: {L3C_NKB: 7:0, WITH_MMU: 8}}
      HUB_IDENT3: {at: 0x14, access: ro, about: The design's revision, fields: {IPIDX: 7:0, IPREV: 15:8}}
      HUB_INT_STS:
        at: 0x50
        access: ro
        about: The hub's pending interrupts
        fields: &hub_irq {TFUF: 0, TFUC: 1, MSO: 2, MMU_CAP: 3, MMU_PTI: 4, MMU_WRV: 5}
      HUB_INT_SET: {at: 0x54, access: wo, about: Raises the hub's interrupts, fields: *hub_irq}
      HUB_INT_CLR: {at: 0x58, access: wo, about: Acknowledges the hub's interrupts, fields: *hub_irq}
      HUB_INT_MSK_STS: {at: 0x5c, access: ro, about: The hub's masked interrupts, fields: *hub_irq}
      HUB_INT_MSK_SET: {at: 0x60, access: wo, about: Masks the hub's interrupts, fields: *hub_irq}
      HUB_INT_MSK_CLR: {at: 0x64, access: wo, about: Unmasks the hub's interrupts, fields: *hub_irq}
      TFU_CS:
        at: 0x400
        about: The state of the texture formatting unit
        fields: {BUSY: 0, NFREE: {bits: 13:8, varies: volatile}, CVTCT: {bits: 23:16, varies: volatile}, TFURST: 31}
      TFU_SU: {at: 0x404, about: Sets the unit up, fields: {THROTTLE: 1:0, CRC: 3, CRCCHAIN: 4, FINTTHR: 13:8}}
      TFU_ICFG: {at: 0x408, about: The input's format. Writing it starts a conversion, fields: {IOC: 0}}
      TFU_IIA:
        at: 0x40c
        about: The input image's address
        # Memory is relocated by whole pages, so the offset in a page is the same in every run.
        fields: &address {OFFSET: 11:0, PAGE: &page {bits: 31:12, varies: address}}
      TFU_ICA: {at: 0x410, about: The address of the input's chroma, fields: *address}
      TFU_IIS: {at: 0x414, about: The input's stride}
      TFU_IUA: {at: 0x418, about: The address of the input's U plane, fields: *address}
      TFU_IOA: {at: 0x41c, about: The output's address and format, fields: *address}
      TFU_IOS: {at: 0x420, about: The output's size, fields: {WIDTH: 15:0, HEIGHT: 31:16}}
      TFU_COEF{n}: {at: 0x424, count: 4, about: Coefficients for converting from YUV}
      TFU_CRC: {at: 0x434, access: ro, varies: data, about: The output's checksum}
      MMUC_CONTROL: {at: 0x1000, about: Enables and flushes the page table cache, fields: {ENABLE: 0, FLUSH: 1, FLUSHING: 2, CLEAR: 3}}
      MMU_CTL:
        at: 0x1200
        about: Enables the MMU, clears its TLB, and says what a fault does
        fields:
          ENABLE: 0
          TLB_STATS_ENABLE: 1
          TLB_CLEAR: 2
          TLB_STATS_CLEAR: 3
          TLB_CLEARING: 7
          WRITE_VIOLATION_EXCEPTION: 9
          WRITE_VIOLATION_INT: 10
          WRITE_VIOLATION_ABORT: 11
          WRITE_VIOLATION: 12
          PT_INVALID_ENABLE: 16
          PT_INVALID_EXCEPTION: 17
          PT_INVALID_INT: 18
          PT_INVALID_ABORT: 19
          PT_INVALID: 20
          CAP_EXCEEDED_EXCEPTION: 24
          CAP_EXCEEDED_INT: 25
          CAP_EXCEEDED_ABORT: 26
          CAP_EXCEEDED: 27
      MMU_PT_PA_BASE: {at: 0x1204, varies: address, about: The physical page number of the page table}
      MMU_HIT: {at: 0x1208, access: ro, varies: volatile, about: TLB hits so far}
      MMU_MISSES: {at: 0x120c, access: ro, varies: volatile, about: TLB misses so far}
      MMU_STALLS: {at: 0x1210, access: ro, varies: volatile, about: Stalls so far}
      MMU_ADDR_CAP: {at: 0x1214, about: The highest address allowed, fields: {MPAGE: 11:0, ENABLE: 31}}
      MMU_SHOOT_DOWN: {at: 0x1218, about: Drops one page from the TLB, fields: {PAGE: {bits: 27:0, varies: address}, SHOOT: 28, SHOOTING: 29}}
      MMU_BYPASS_START: {at: 0x121c, about: Where untranslated addresses begin}
      MMU_BYPASS_END: {at: 0x1220, about: Where untranslated addresses end}
      MMU_VIO_ID: {at: 0x122c, access: ro, about: The unit that faulted}
      MMU_ILLEGAL_ADDR: {at: 0x1230, about: The page that takes faulting accesses, fields: {PAGE: {bits: 30:0, varies: address}, ENABLE: 31}}
      MMU_VIO_ADDR: {at: 0x1234, access: ro, varies: address, about: Where it faulted}
      MMU_DEBUG_INFO: {at: 0x1238, access: ro, about: How wide addresses are, fields: {VERSION: 3:0, VA_WIDTH: 7:4, PA_WIDTH: 11:8}}

  core:
    base: 0xfec04000
    size: 0x4000
    registers:
      CTL_IDENT0: {at: 0x00, access: ro, about: The core's signature and version, fields: {ID: 23:0, VER: 31:24}}
      CTL_IDENT1:
        at: 0x04
        access: ro
        about: How many of each unit the core has
        fields: {REV: 3:0, NSLC: 7:4, QUPS: 11:8, NTMU: 15:12, NSEM: 23:16, VPM_SIZE: 31:28}
      CTL_IDENT2: {at: 0x08, access: ro, about: More of what the core has, fields: {BCG_INT: 28}}
      CTL_MISCCFG: {at: 0x18, about: Sundry settings, fields: {OVRTMUOUT: 0, QRMAXCNT: 3:1}}
      CTL_L2CACTL: {at: 0x20, about: Controls the cache of code and uniforms, fields: {L2CENA: 0, L2CDIS: 1, L2CCLR: 2}}
      CTL_SLCACTL: {at: 0x24, about: Invalidates the caches of each slice, fields: {ICC: 3:0, UCC: 11:8, TDCCS: 19:16, TVCCS: 27:24}}
      CTL_L2TCACTL:
        at: 0x30
        about: Flushes the texture cache and its write combiner
        fields: {L2TFLS: 0, FLM: {bits: 2:1, values: {0: FLUSH, 1: CLEAR, 2: CLEAN}}, TMUWCF: 8}
      CTL_L2TFLSTA: {at: 0x34, about: Where a flush begins}
      CTL_L2TFLEND: {at: 0x38, about: Where a flush ends}
      CTL_INT_STS:
        at: 0x50
        access: ro
        about: The core's pending interrupts
        fields: &core_irq {FRDONE: 0, FLDONE: 1, OUTOMEM: 2, SPILLUSE: 3, TRFB: 4, GMPV: 5, PCTR: 6, CSDDONE: 7, QPU: 27:16}
      CTL_INT_SET: {at: 0x54, access: wo, about: Raises the core's interrupts, fields: *core_irq}
      CTL_INT_CLR: {at: 0x58, access: wo, about: Acknowledges the core's interrupts, fields: *core_irq}
      CTL_INT_MSK_STS: {at: 0x5c, access: ro, about: The core's masked interrupts, fields: *core_irq}
      CTL_INT_MSK_SET: {at: 0x60, access: wo, about: Masks the core's interrupts, fields: *core_irq}
      CTL_INT_MSK_CLR: {at: 0x64, access: wo, about: Unmasks the core's interrupts, fields: *core_irq}
      CLE_CT{n}CS: {at: 0x100, count: 2, about: The state of a control list's thread. 0 bins and 1 renders}
      CLE_CT{n}EA: {at: 0x108, count: 2, about: Where the running list ends, fields: *address}
      CLE_CT{n}CA: {at: 0x110, count: 2, varies: volatile, about: How far the running list has come}
      CLE_CT{n}RA: {at: 0x118, count: 2, varies: volatile, about: Where the running sublist returns to}
      CLE_CT{n}LC: {at: 0x120, count: 2, varies: volatile, about: Sublists run so far}
      CLE_CT{n}PC: {at: 0x128, count: 2, varies: volatile, about: Primitives left to do}
      CLE_PCS: {at: 0x130, access: ro, about: What the pipeline is busy with}
      CLE_BFC: {at: 0x134, varies: volatile, about: Frames binned so far}
      CLE_RFC: {at: 0x138, varies: volatile, about: Frames rendered so far}
      CLE_TFBC: {at: 0x13c, varies: volatile, about: Transform feedback done so far}
      CLE_TFIT: {at: 0x140, about: When transform feedback interrupts}
      CLE_CT1CFG: {at: 0x144, about: The running render's settings}
      CLE_CT1TILECT: {at: 0x148, varies: volatile, about: Tiles rendered so far}
      CLE_CT1TSKIP: {at: 0x14c, varies: volatile, about: Tiles skipped so far}
      CLE_CT1PTCT: {at: 0x150, varies: volatile, about: Tiles processed so far}
      CLE_CT{n}SYNC: {at: 0x154, count: 2, about: Keeps the two threads in step}
      CLE_CT0QTS: {at: 0x15c, about: Where the next bin job keeps its tiles' state, fields: {ENABLE: 1, PAGE: *page}}
      CLE_CT{n}QBA: {at: 0x160, count: 2, about: Where the next list begins, fields: *address}
      CLE_CT{n}QEA: {at: 0x168, count: 2, about: Where the next list ends. Writing it starts the job, fields: *address}
      CLE_CT0QMA: {at: 0x170, about: Where the next bin job puts its tile lists, fields: *address}
      CLE_CT0QMS: {at: 0x174, about: How many bytes those may take}
      CLE_CT1QCFG: {at: 0x178, about: The next render's settings, fields: {MCDIS: 0, ETSFLUSH: 1, ETPROC: 6, ETFILT: 7}}
      PTB_BPCA: {at: 0x300, access: ro, varies: volatile, about: Where the binner's free memory begins}
      PTB_BPCS: {at: 0x304, access: ro, varies: volatile, about: How much of it is left}
      PTB_BPOA: {at: 0x308, about: Where the binner's overflow memory is, fields: *address}
      PTB_BPOS: {at: 0x30c, about: The overflow memory's size}
      PTB_BXCF: {at: 0x310, about: Debugs the binner, fields: {CLIPDISA: 0, RWORDERDISA: 1}}
      PCTR_0_EN: {at: 0x650, about: Enables performance counters}
      PCTR_0_CLR: {at: 0x654, access: wo, about: Clears performance counters}
      PCTR_0_OVERFLOW: {at: 0x658, varies: volatile, about: The counters that have wrapped}
      PCTR_0_SRC{n}: {at: 0x660, count: 8, about: What four counters count, fields: {S0: 6:0, S1: 14:8, S2: 22:16, S3: 30:24}}
      PCTR_0_PCTR{n}: {at: 0x680, count: 32, varies: volatile, about: A performance counter}
      GMP_STATUS:
        at: 0x800
        about: The state of memory protection
        fields:
          VIO: 0
          INVPROT: 1
          CNTOVF: 2
          CFG_BUSY: 3
          RD_ACTIVE: 4
          WR_ACTIVE: 5
          RD_COUNT: {bits: 22:16, varies: volatile}
          WR_COUNT: {bits: 30:24, varies: volatile}
          GMPRST: 31
      GMP_CFG: {at: 0x804, about: Enables memory protection or stops all access, fields: {PROT_ENABLE: 0, STOP_REQ: 1, LBURSTEN: 3}}
      GMP_VIO_ADDR: {at: 0x808, access: ro, about: Where protection was violated, fields: *address}
      GMP_VIO_TYPE: {at: 0x80c, access: ro, about: How it was violated}
      GMP_TABLE_ADDR: {at: 0x810, about: Where the protection table is, fields: *address}
      GMP_CLEAR_LOAD: {at: 0x814, access: wo, about: Loads the table afresh}
      GMP_PRESERVE_LOAD: {at: 0x818, access: wo, about: Loads more of the table}
      GMP_VALID_LINES: {at: 0x820, access: ro, about: The lines of the table that are loaded}
      CSD_STATUS:
        at: 0x900
        access: ro
        about: The state of the compute dispatcher
        fields: {HAVE_QUEUED_DISPATCH: 0, HAVE_CURRENT_DISPATCH: 1, NUM_ACTIVE: 3:2, NUM_COMPLETED: {bits: 11:4, varies: volatile}}
      CSD_QUEUED_CFG0: {at: 0x904, about: The workgroups along X. Writing it starts the job, fields: {WG_X_OFFSET: 15:0, NUM_WGS_X: 31:16}}
      CSD_QUEUED_CFG1: {at: 0x908, about: The workgroups along Y, fields: {WG_Y_OFFSET: 15:0, NUM_WGS_Y: 31:16}}
      CSD_QUEUED_CFG2: {at: 0x90c, about: The workgroups along Z, fields: {WG_Z_OFFSET: 15:0, NUM_WGS_Z: 31:16}}
      CSD_QUEUED_CFG3:
        at: 0x910
        about: The sizes of workgroups and supergroups
        fields: {WG_SIZE: 7:0, WGS_PER_SG: 11:8, BATCHES_PER_SG_M1: 19:12, MAX_SG_ID: 25:20, OVERLAP_WITH_PREV: 26}
      CSD_QUEUED_CFG4: {at: 0x914, about: The number of batches less one}
      CSD_QUEUED_CFG5:
        at: 0x918
        about: The shader's address and how it runs
        fields: {THREADING: 0, SINGLE_SEG: 1, PROPAGATE_NANS: 2, OFFSET_8: 11:3, PAGE: *page}
      CSD_QUEUED_CFG6: {at: 0x91c, about: The uniforms' address, fields: *address}
      CSD_CURRENT_CFG{n}: {at: 0x920, count: 5, access: ro, varies: volatile, about: The running job's copy of that setting}
      CSD_CURRENT_CFG5: {at: 0x934, access: ro, about: The running shader's address, fields: *address}
      CSD_CURRENT_CFG6: {at: 0x938, access: ro, about: The address of its uniforms, fields: *address}
      CSD_CURRENT_ID{n}: {at: 0x93c, count: 2, access: ro, varies: volatile, about: The workgroup being dispatched}
      ERR_FDBGO: {at: 0xf04, access: ro, about: Overruns in the front end}
      ERR_FDBGB: {at: 0xf08, access: ro, varies: volatile, about: Busy parts of the front end}
      ERR_FDBGR: {at: 0xf0c, access: ro, varies: volatile, about: Ready parts of the front end}
      ERR_FDBGS: {at: 0xf10, access: ro, varies: volatile, about: Stalled parts of the front end}
      ERR_STAT: {at: 0xf20, access: ro, about: Errors in the vertex pipe and its memory}

activities:
  - kind: job
    name: compute
    start: {on: write, name: CSD_QUEUED_CFG0, mask: 0, value: 0}
    end: {on: read, name: CTL_INT_STS, mask: 0x80}
    settings: [CSD_QUEUED_CFG0, CSD_QUEUED_CFG1, CSD_QUEUED_CFG2, CSD_QUEUED_CFG3, CSD_QUEUED_CFG4, CSD_QUEUED_CFG5, CSD_QUEUED_CFG6]
  - kind: job
    name: bin
    start: {on: write, name: CLE_CT0QEA}
    end: {on: read, name: CTL_INT_STS, mask: 0x2}
    settings: [CLE_CT0QBA, CLE_CT0QEA, CLE_CT0QMA, CLE_CT0QMS, CLE_CT0QTS]
  - kind: job
    name: render
    start: {on: write, name: CLE_CT1QEA}
    end: {on: read, name: CTL_INT_STS, mask: 0x1}
    settings: [CLE_CT1QBA, CLE_CT1QEA]
  - kind: job
    name: TFU
    start: {on: write, name: TFU_ICFG, mask: 0x1}
    end: {on: read, name: HUB_INT_STS, mask: 0x2}
    settings: [TFU_ICFG, TFU_IIA, TFU_ICA, TFU_IIS, TFU_IUA, TFU_IOA, TFU_IOS]

interrupts:
  - {name: core, raised: {on: read, name: CTL_INT_STS}, cleared: {on: write, name: CTL_INT_CLR}}
  - {name: hub, raised: {on: read, name: HUB_INT_STS}, cleared: {on: write, name: HUB_INT_CLR}}
