# SPDX-License-Identifier: Apache-2.0
# Offsets and bits are those of Linux 6.12's dma/bcm2835-dma.c. The base is a Raspberry Pi 3's.
name: bcm2835-dma
title: Broadcom BCM2835 DMA controller
drivers: [bcm2835_dma_]
blocks:
  dma:
    base: 0x3f007000
    size: 0x1000
    registers:
      INT_STATUS: {at: 0xfe0, about: A bit for each channel that is interrupting}
      ENABLE: {at: 0xff0, about: A bit for each channel that has power}
    groups:
      DMA{n}:
        at: 0x000
        count: 15
        stride: 0x100
        registers:
          CS:
            at: 0x00
            about: Starts and stops the channel, and says how it stands
            fields:
              ACTIVE: 0
              END: 1
              INT: 2
              DREQ: {bits: 3, varies: volatile}
              PAUSED: 4
              DREQ_STOPS_DMA: {bits: 5, varies: volatile}
              WAITING_FOR_WRITES: 6
              ERROR: 8
              PRIORITY: 19:16
              PANIC_PRIORITY: 23:20
              WAIT_FOR_WRITES: 28
              DISDEBUG: 29
              ABORT: 30
              RESET: 31
          CONBLK_AD:
            at: 0x04
            about: The bus address of the control block
            fields: &control_block {BLOCK: {bits: 31:5, varies: address}}
          TI:
            at: 0x08
            access: ro
            about: How the running block transfers
            fields: &transfer
              INTEN: 0
              TDMODE: 1
              WAIT_RESP: 3
              DEST_INC: 4
              DEST_WIDTH: 5
              DEST_DREQ: 6
              DEST_IGNORE: 7
              SRC_INC: 8
              SRC_WIDTH: 9
              SRC_DREQ: 10
              SRC_IGNORE: 11
              BURST_LENGTH: 15:12
              PERMAP:
                bits: 20:16
                values: {0: NONE, 2: PCM_TX, 3: PCM_RX, 5: PWM, 6: SPI_TX, 7: SPI_RX, 11: EMMC, 13: SDHOST, 17: HDMI}
              WAITS: 25:21
              NO_WIDE_BURSTS: 26
          SOURCE_AD: {at: 0x0c, access: ro, varies: address, about: Where it reads next}
          DEST_AD: {at: 0x10, access: ro, varies: address, about: Where it writes next}
          TXFR_LEN: {at: 0x14, access: ro, varies: volatile, about: Bytes left of the running block}
          STRIDE:
            at: 0x18
            access: ro
            about: Bytes skipped after each row of a 2D transfer
            fields: &stride {S_STRIDE: 15:0, D_STRIDE: 31:16}
          NEXTCONBK: {at: 0x1c, about: The bus address of the next control block, fields: *control_block}
          DEBUG:
            at: 0x20
            about: The channel's errors, state and version
            fields:
              READ_LAST_NOT_SET_ERROR: 0
              FIFO_ERROR: 1
              READ_ERROR: 2
              OUTSTANDING_WRITES: {bits: 7:4, varies: volatile}
              DMA_ID: 15:8
              DMA_STATE: {bits: 24:16, varies: volatile}
              VERSION: 27:25
              LITE: 28

activities:
  # Linux acknowledges with INT and ACTIVE together, often without reading CS. That starts nothing.
  - kind: request
    name: transfer
    start: {on: write, name: CS, mask: 0xc0000005, value: 0x1}
    end: {on: write, name: CS, mask: 0x4}
    settings: [CONBLK_AD, CS]
    descriptor_at: [CONBLK_AD]

interrupts:
  - {name: dma, raised: {on: read, name: CS, mask: 0x4}, cleared: {on: write, name: CS, mask: 0x4}}

descriptor:
  size: 32
  alignment: 32
  next: NEXTCONBK
  words:
    TI: {at: 0, about: How to transfer, fields: *transfer}
    SOURCE_AD: {at: 4, varies: address, about: The bus address to read}
    DEST_AD: {at: 8, varies: address, about: The bus address to write}
    TXFR_LEN: {at: 12, about: Bytes to transfer}
    STRIDE: {at: 16, about: Bytes to skip after each row of a 2D transfer, fields: *stride}
    NEXTCONBK: {at: 20, varies: address, about: The next control block}
