# SPDX-License-Identifier: Apache-2.0
# Offsets and bits are those of Linux 6.12's panfrost_regs.h. Names are spelt as in GPUReplay's logs.
name: mali-jm
title: Arm Mali job manager (Midgard, Bifrost)
drivers: [panfrost_, kbase_]
blocks:
  gpu:
    size: 0x4000
    registers:
      GPU_ID:
        at: 0x000
        access: ro
        about: The product and its revision
        fields:
          STATUS: 3:0
          MINOR: 11:4
          MAJOR: 15:12
          PRODUCT:
            bits: 31:16
            values: {0x720: T720, 0x750: T760, 0x820: T820, 0x860: T860, 0x880: T880, 0x60a0: G71}
      L2_FEATURES:
        at: 0x004
        access: ro
        about: The shape of the level 2 cache, as powers of two
        fields: {LINE_SIZE: 7:0, ASSOCIATIVITY: 15:8, CACHE_SIZE: 23:16, BUS_WIDTH: 31:24}
      CORE_FEATURES: {at: 0x008, access: ro, about: What the shader cores can do}
      TILER_FEATURES: {at: 0x00c, access: ro, about: What the tiler can do}
      MEM_FEATURES: {at: 0x010, access: ro, about: How memory is attached, fields: {L2_COHERENT: 0}}
      MMU_FEATURES:
        at: 0x014
        access: ro
        about: How wide addresses are
        fields: {VA_BITS: 7:0, PA_BITS: 15:8}
      AS_PRESENT: {at: 0x018, access: ro, about: A bit for each address space}
      JS_PRESENT: {at: 0x01c, access: ro, about: A bit for each job slot}
      GPU_IRQ_RAWSTAT:
        at: 0x020
        about: GPU interrupts that are pending, enabled or not
        fields: &gpu_irq
          FAULT: 0
          MULTIPLE_FAULTS: 7
          RESET_COMPLETED: 8
          POWER_CHANGED: 9
          POWER_CHANGED_ALL: 10
          PRFCNT_SAMPLE_COMPLETED: 16
          CLEAN_CACHES_COMPLETED: 17
      GPU_IRQ_CLEAR: {at: 0x024, access: wo, about: Acknowledges GPU interrupts, fields: *gpu_irq}
      GPU_IRQ_MASK: {at: 0x028, about: Enables GPU interrupts, fields: *gpu_irq}
      GPU_IRQ_STATUS: {at: 0x02c, access: ro, about: Enabled GPU interrupts that are pending, fields: *gpu_irq}
      GPU_COMMAND:
        at: 0x030
        access: wo
        about: Acts on the whole GPU
        fields:
          COMMAND:
            bits: 7:0
            values:
              0: NOP
              1: SOFT_RESET
              2: HARD_RESET
              3: PRFCNT_CLEAR
              4: PRFCNT_SAMPLE
              5: CYCLE_COUNT_START
              6: CYCLE_COUNT_STOP
              7: CLEAN_CACHES
              8: CLEAN_INV_CACHES
      GPU_STATUS: {at: 0x034, access: ro, about: What the GPU is busy with, fields: {PRFCNT_ACTIVE: 2}}
      LATEST_FLUSH: {at: 0x038, access: ro, varies: volatile, about: The number of the last cache flush}
      GPU_FAULTSTATUS:
        at: 0x03c
        access: ro
        about: Why the GPU faulted
        fields:
          EXCEPTION:
            bits: 7:0
            values: {0: OK, 0x80: DELAYED_BUS_FAULT, 0x88: GPU_SHAREABILITY_FAULT, 0x89: SYS_SHAREABILITY_FAULT, 0x8a: GPU_CACHEABILITY_FAULT}
      GPU_FAULTADDRESS:
        at: 0x040
        pair: true
        access: ro
        about: Where the GPU faulted
        # Memory is relocated by whole pages, so the offset in a page is the same in every run.
        fields: &address {OFFSET: 11:0, PAGE: &page {bits: 63:12, varies: address}}
      AFBC_FEATURES: {at: 0x04c, access: ro, about: Which frame buffer compression it has}
      PWR_KEY: {at: 0x050, access: wo, about: Unlocks the power overrides}
      PWR_OVERRIDE{n}: {at: 0x054, count: 2, about: Overrides the power manager's timing}
      PRFCNT_BASE: {at: 0x060, pair: true, about: Where counters are dumped, fields: *address}
      PRFCNT_CONFIG:
        at: 0x068
        about: When counters are dumped, and through which address space
        fields: {MODE: {bits: 3:0, values: {0: "OFF", 1: MANUAL, 2: TILE}}, AS: 7:4, SETSELECT: 9:8}
      PRFCNT_JM_EN: {at: 0x06c, about: Enables the job manager's counters}
      PRFCNT_SHADER_EN: {at: 0x070, about: Enables the shader cores' counters}
      PRFCNT_TILER_EN: {at: 0x074, about: Enables the tiler's counters}
      PRFCNT_MMU_L2_EN: {at: 0x07c, about: Enables the counters of the MMU and the cache}
      CYCLE_COUNT: {at: 0x090, pair: true, access: ro, varies: volatile, about: GPU cycles so far}
      TIMESTAMP: {at: 0x098, pair: true, access: ro, varies: volatile, about: The system's time}
      THREAD_MAX_THREAD: {at: 0x0a0, access: ro, about: The most threads on a core}
      THREAD_MAX_WORKGROUP_SIZE: {at: 0x0a4, access: ro, about: The most threads in a workgroup}
      THREAD_MAX_BARRIER_SIZE: {at: 0x0a8, access: ro, about: The most threads at a barrier}
      THREAD_FEATURES: {at: 0x0ac, access: ro, about: A core's registers and task queue}
      TEXTURE_FEATURES_{n}: {at: 0x0b0, count: 4, access: ro, about: A bit for each texture format}
      JS{n}_FEATURES: {at: 0x0c0, count: 16, access: ro, about: A bit for each type of job that the slot takes}
      SHADER_PRESENT: {at: 0x100, pair: true, access: ro, about: A bit for each shader core}
      TILER_PRESENT: {at: 0x110, pair: true, access: ro, about: A bit for each tiler}
      L2_PRESENT: {at: 0x120, pair: true, access: ro, about: A bit for each level 2 cache}
      # While power comes up, what these show depends on the moment that they are read.
      SHADER_READY: {at: 0x140, pair: true, access: ro, varies: volatile, about: Shader cores that have power}
      TILER_READY: {at: 0x150, pair: true, access: ro, varies: volatile, about: Tilers that have power}
      L2_READY: {at: 0x160, pair: true, access: ro, varies: volatile, about: Caches that have power}
      SHADER_PWRON: {at: 0x180, pair: true, access: wo, about: Powers shader cores on}
      TILER_PWRON: {at: 0x190, pair: true, access: wo, about: Powers tilers on}
      L2_PWRON: {at: 0x1a0, pair: true, access: wo, about: Powers caches on}
      SHADER_PWROFF: {at: 0x1c0, pair: true, access: wo, about: Powers shader cores off}
      TILER_PWROFF: {at: 0x1d0, pair: true, access: wo, about: Powers tilers off}
      L2_PWROFF: {at: 0x1e0, pair: true, access: wo, about: Powers caches off}
      SHADER_PWRTRANS: {at: 0x200, pair: true, access: ro, varies: volatile, about: Shader cores whose power is changing}
      TILER_PWRTRANS: {at: 0x210, pair: true, access: ro, varies: volatile, about: Tilers whose power is changing}
      L2_PWRTRANS: {at: 0x220, pair: true, access: ro, varies: volatile, about: Caches whose power is changing}
      SHADER_PWRACTIVE: {at: 0x240, pair: true, access: ro, varies: volatile, about: Shader cores at work}
      TILER_PWRACTIVE: {at: 0x250, pair: true, access: ro, varies: volatile, about: Tilers at work}
      L2_PWRACTIVE: {at: 0x260, pair: true, access: ro, varies: volatile, about: Caches at work}
      COHERENCY_FEATURES: {at: 0x300, access: ro, about: The coherency protocols that it has, fields: {ACE_LITE: 0, ACE: 1}}
      COHERENCY_ENABLE:
        at: 0x304
        about: The coherency protocol to use
        fields: {PROTOCOL: {bits: 4:0, values: {0: ACE_LITE, 1: ACE, 31: NONE}}}
      THREAD_TLS_ALLOC: {at: 0x310, access: ro, about: How many threads of a core need local storage}
      STACK_PRESENT: {at: 0xe00, pair: true, access: ro, about: A bit for each stack of cores}
      STACK_READY: {at: 0xe10, pair: true, access: ro, varies: volatile, about: Stacks that have power}
      STACK_PWRON: {at: 0xe20, pair: true, access: wo, about: Powers stacks on}
      STACK_PWROFF: {at: 0xe30, pair: true, access: wo, about: Powers stacks off}
      STACK_PWRTRANS: {at: 0xe40, pair: true, access: ro, varies: volatile, about: Stacks whose power is changing}
      JM_CONFIG: {at: 0xf00, about: Workarounds for the job manager}
      SHADER_CONFIG: {at: 0xf04, about: Workarounds for the shader cores}
      TILER_CONFIG: {at: 0xf08, about: Workarounds for the tiler}
      L2_MMU_CONFIG: {at: 0xf0c, about: Workarounds for the cache and the MMU}

      JOB_IRQ_RAWSTAT:
        at: 0x1000
        about: Slots whose job has ended, enabled or not
        fields: &job_irq {DONE: 15:0, FAILED: 31:16}
      JOB_IRQ_CLEAR: {at: 0x1004, access: wo, about: Acknowledges job interrupts, fields: *job_irq}
      JOB_IRQ_MASK: {at: 0x1008, about: Enables job interrupts, fields: *job_irq}
      JOB_IRQ_STATUS: {at: 0x100c, access: ro, about: Enabled slots whose job has ended, fields: *job_irq}
      JOB_IRQ_JS_STATE:
        at: 0x1010
        access: ro
        about: Slots that held a job when their interrupt was last cleared
        fields: {ACTIVE: 15:0, NEXT: 31:16}
      JOB_IRQ_THROTTLE: {at: 0x1014, about: Cycles for which job interrupts are held back}

      MMU_IRQ_RAWSTAT:
        at: 0x2000
        about: Address spaces that have faulted, enabled or not
        fields: &mmu_irq {PAGE_FAULT: 15:0, BUS_ERROR: 31:16}
      MMU_IRQ_CLEAR: {at: 0x2004, access: wo, about: Acknowledges MMU interrupts, fields: *mmu_irq}
      MMU_IRQ_MASK: {at: 0x2008, about: Enables MMU interrupts, fields: *mmu_irq}
      MMU_IRQ_STATUS: {at: 0x200c, access: ro, about: Enabled address spaces that have faulted, fields: *mmu_irq}

    groups:
      JOB_SLOT{n}:
        at: 0x1800
        count: 16
        stride: 0x80
        registers:
          JS_HEAD: {at: 0x00, pair: true, access: ro, about: The first unfinished job of the chain, fields: *address}
          JS_TAIL: {at: 0x08, pair: true, access: ro, about: The last job of the chain to have started, fields: *address}
          JS_AFFINITY: {at: 0x10, pair: true, access: ro, about: The cores that the chain may use}
          JS_CONFIG:
            at: 0x18
            access: ro
            about: The chain's address space, flushes and priority
            fields: &config
              AS: 3:0
              START_FLUSH: {bits: 9:8, values: &flush {0: NONE, 1: CLEAN, 3: CLEAN_INVALIDATE}}
              START_MMU: 10
              JOB_CHAIN_FLAG: 11
              END_FLUSH: {bits: 13:12, values: *flush}
              ENABLE_FLUSH_REDUCTION: 14
              DISABLE_DESCRIPTOR_WR_BK: 15
              THREAD_PRI: 19:16
          JS_XAFFINITY: {at: 0x1c, access: ro, about: The tilers and caches that the chain may use}
          JS_COMMAND:
            at: 0x20
            access: wo
            about: Stops the running chain
            fields: &command
              COMMAND:
                bits: 7:0
                values: {0: NOP, 1: START, 2: SOFT_STOP, 3: HARD_STOP, 4: SOFT_STOP_0, 5: HARD_STOP_0, 6: SOFT_STOP_1, 7: HARD_STOP_1}
          JS_STATUS:
            at: 0x24
            access: ro
            about: How the chain stands, or why it failed
            fields: &job_status
              EXCEPTION:
                bits: 7:0
                values:
                  0x00: NOT_STARTED
                  0x01: DONE
                  0x02: INTERRUPTED
                  0x03: STOPPED
                  0x04: TERMINATED
                  0x08: ACTIVE
                  0x40: JOB_CONFIG_FAULT
                  0x41: JOB_POWER_FAULT
                  0x42: JOB_READ_FAULT
                  0x43: JOB_WRITE_FAULT
                  0x44: JOB_AFFINITY_FAULT
                  0x48: JOB_BUS_FAULT
                  0x50: INSTR_INVALID_PC
                  0x51: INSTR_INVALID_ENC
                  0x52: INSTR_TYPE_MISMATCH
                  0x53: INSTR_OPERAND_FAULT
                  0x54: INSTR_TLS_FAULT
                  0x55: INSTR_BARRIER_FAULT
                  0x56: INSTR_ALIGN_FAULT
                  0x58: DATA_INVALID_FAULT
                  0x59: TILE_RANGE_FAULT
                  0x5a: ADDR_RANGE_FAULT
                  0x5b: IMPRECISE_FAULT
                  0x60: OUT_OF_MEMORY
                  0x7f: UNKNOWN
          JS_HEAD_NEXT: {at: 0x40, pair: true, about: The first job of the next chain, fields: *address}
          JS_AFFINITY_NEXT: {at: 0x50, pair: true, about: The cores that the next chain may use}
          JS_CONFIG_NEXT: {at: 0x58, about: "The next chain's address space, flushes and priority", fields: *config}
          JS_COMMAND_NEXT: {at: 0x60, access: wo, about: Starts the next chain once the slot is free, fields: *command}
          JS_FLUSH_ID_NEXT: {at: 0x70, varies: volatile, about: LATEST_FLUSH when the next chain was made ready}

      MMU_AS{n}:
        at: 0x2400
        count: 16
        stride: 0x40
        registers:
          AS_TRANSTAB:
            at: 0x00
            pair: true
            about: The physical address of the top page table
            fields: {ADRMODE: 1:0, READ_INNER: 2, SHARE_OUTER: 4, PAGE: *page}
          AS_MEMATTR:
            at: 0x08
            pair: true
            about: The memory types that page table entries choose from
            fields: {ATTR0: 7:0, ATTR1: 15:8, ATTR2: 23:16, ATTR3: 31:24, ATTR4: 39:32, ATTR5: 47:40, ATTR6: 55:48, ATTR7: 63:56}
          AS_LOCKADDR:
            at: 0x10
            pair: true
            about: The region to lock or flush, of 2 ^ (SIZE + 1) bytes
            fields: {SIZE: 5:0, PAGE: *page}
          AS_COMMAND:
            at: 0x18
            access: wo
            about: Acts on the address space
            fields:
              COMMAND: {bits: 7:0, values: {0: NOP, 1: UPDATE, 2: LOCK, 3: UNLOCK, 4: FLUSH_PT, 5: FLUSH_MEM}}
          AS_FAULTSTATUS:
            at: 0x1c
            access: ro
            about: Why an access faulted, and at which level of the tables
            fields:
              LEVEL: 2:0
              FAULT:
                bits: 7:3
                values: {0: NONE, 0x18: TRANSLATION, 0x19: PERMISSION, 0x1a: TRANSTAB_BUS, 0x1b: ACCESS_FLAG, 0x1c: ADDRESS_SIZE, 0x1d: MEMORY_ATTRIBUTES}
              ACCESS_TYPE: {bits: 9:8, values: {0: ATOMIC, 1: EXECUTE, 2: READ, 3: WRITE}}
              SOURCE_ID: 31:16
          AS_FAULTADDRESS: {at: 0x20, pair: true, access: ro, about: Where an access faulted, fields: *address}
          AS_STATUS: {at: 0x28, access: ro, about: Whether a command is still running, fields: {ACTIVE: 0}}
          AS_TRANSCFG:
            at: 0x30
            pair: true
            about: The page tables' format, and how they are walked
            fields:
              ADRMODE: {bits: 3:0, values: {0: LEGACY, 1: UNMAPPED, 2: IDENTITY, 6: AARCH64_4K, 8: AARCH64_64K}}
              PTW_MEMATTR: {bits: 25:24, values: {1: NON_CACHEABLE, 2: WRITE_BACK}}
              PTW_SH: 29:28
              R_ALLOCATE: 30
          AS_FAULTEXTRA: {at: 0x38, pair: true, access: ro, about: A fault's second address, fields: *address}

activities:
  - kind: job
    name: job
    start: {on: write, name: JS_COMMAND_NEXT, value: 1}
    end: {on: read, name: JOB_IRQ_STATUS, mask: 0x10001, shift_by_instance: true}
    settings: [JS_HEAD_NEXT_LO, JS_HEAD_NEXT_HI, JS_AFFINITY_NEXT_LO, JS_AFFINITY_NEXT_HI, JS_CONFIG_NEXT, JS_FLUSH_ID_NEXT]
    descriptor_at: [JS_HEAD_NEXT_LO, JS_HEAD_NEXT_HI]

interrupts:
  - {name: gpu, raised: {on: read, name: GPU_IRQ_STATUS}, cleared: {on: write, name: GPU_IRQ_CLEAR}}
  - {name: job, raised: {on: read, name: JOB_IRQ_STATUS}, cleared: {on: write, name: JOB_IRQ_CLEAR}}
  - {name: mmu, raised: {on: read, name: MMU_IRQ_STATUS}, cleared: {on: write, name: MMU_IRQ_CLEAR}}

descriptor:
  size: 32
  alignment: 64
  next: NEXT
  checked: [TYPE]
  words:
    EXCEPTION_STATUS: {at: 0, about: Written by the GPU when the job ends, fields: *job_status}
    FIRST_INCOMPLETE_TASK: {at: 4, about: Where a stopped job resumes}
    FAULT_POINTER: {at: 8, width: 8, about: Where the job faulted}
    CONTROL:
      at: 16
      about: The job's type, and its number in the chain
      fields:
        IS_64_BIT: 0
        TYPE:
          bits: 7:1
          values: {1: "NULL", 2: WRITE_VALUE, 3: CACHE_FLUSH, 4: COMPUTE, 5: VERTEX, 6: GEOMETRY, 7: TILER, 8: FUSED, 9: FRAGMENT, 10: INDEXED_VERTEX}
        BARRIER: 8
        INDEX: 31:16
    DEPENDENCIES: {at: 20, about: The numbers of the jobs that it waits for, fields: {FIRST: 15:0, SECOND: 31:16}}
    NEXT: {at: 24, width: 8, varies: address, about: The next job of the chain}
