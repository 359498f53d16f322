# SPDX-License-Identifier: Apache-2.0
# Names, offsets and bits are those of Linux 6.12's mmc/host/bcm2835.c. The base is a Raspberry Pi 3's.
name: bcm2835-sdhost
title: Broadcom BCM2835 SD host
# Mainline's functions share plain bcm2835_ with the chip's other drivers, so they are listed.
drivers:
  - bcm2835_sdhost_
  - bcm2835_add_host
  - bcm2835_block_irq
  - bcm2835_busy_irq
  - bcm2835_check_
  - bcm2835_data_
  - bcm2835_dma_complete
  - bcm2835_dumpregs
  - bcm2835_finish_
  - bcm2835_irq
  - bcm2835_prepare_data
  - bcm2835_probe
  - bcm2835_read_wait_sdcmd
  - bcm2835_remove
  - bcm2835_request
  - bcm2835_reset
  - bcm2835_send_command
  - bcm2835_set_clock
  - bcm2835_set_ios
  - bcm2835_set_transfer_irqs
  - bcm2835_threaded_irq
  - bcm2835_timeout
  - bcm2835_transfer_
  - bcm2835_wait_transfer_complete
blocks:
  sdhost:
    base: 0x3f202000
    size: 0x100
    registers:
      SDCMD:
        at: 0x00
        about: The command to the card. NEW_FLAG sends it, and clears when it is done
        fields:
          CMD:
            bits: 5:0
            values:
              0: GO_IDLE_STATE
              1: SEND_OP_COND
              2: ALL_SEND_CID
              3: SEND_RELATIVE_ADDR
              4: SET_DSR
              5: IO_SEND_OP_COND
              6: SWITCH
              7: SELECT_CARD
              8: SEND_IF_COND
              9: SEND_CSD
              10: SEND_CID
              11: VOLTAGE_SWITCH
              12: STOP_TRANSMISSION
              13: SEND_STATUS
              15: GO_INACTIVE_STATE
              16: SET_BLOCKLEN
              17: READ_SINGLE_BLOCK
              18: READ_MULTIPLE_BLOCK
              19: SEND_TUNING_BLOCK
              22: SEND_NUM_WR_BLOCKS
              23: SET_BLOCK_COUNT
              24: WRITE_BLOCK
              25: WRITE_MULTIPLE_BLOCK
              27: PROGRAM_CSD
              32: ERASE_WR_BLK_START
              33: ERASE_WR_BLK_END
              38: ERASE
              41: SD_SEND_OP_COND
              42: LOCK_UNLOCK
              51: SEND_SCR
              52: IO_RW_DIRECT
              53: IO_RW_EXTENDED
              55: APP_CMD
              56: GEN_CMD
          READ_CMD: 6
          WRITE_CMD: 7
          LONG_RESPONSE: 9
          NO_RESPONSE: 10
          BUSYWAIT: 11
          FAIL_FLAG: 14
          NEW_FLAG: 15
      SDARG: {at: 0x04, about: "The command's argument, such as a sector"}
      SDTOUT: {at: 0x08, about: Card clocks to wait before timing out}
      SDCDIV: {at: 0x0c, about: Divides the core's clock by DIV + 2 for the card, fields: {DIV: 10:0}}
      SDRSP{n}: {at: 0x10, count: 4, access: ro, about: "A word of the card's response, the lowest first"}
      SDHSTS:
        at: 0x20
        about: Interrupts and errors. Writing a 1 clears it
        fields:
          DATA_FLAG: 0
          FIFO_ERROR: 3
          CRC7_ERROR: 4
          CRC16_ERROR: 5
          CMD_TIME_OUT: 6
          REW_TIME_OUT: 7
          SDIO_IRPT: 8
          BLOCK_IRPT: 9
          BUSY_IRPT: 10
      SDVDD: {at: 0x30, about: Powers the card, fields: {POWER_ON: 0}}
      SDEDM:
        at: 0x34
        about: The controller's state, and the level and thresholds of its FIFO
        fields:
          FSM:
            bits: 3:0
            values:
              0: IDENTMODE
              1: DATAMODE
              2: READDATA
              3: WRITEDATA
              4: READWAIT
              5: READCRC
              6: WRITECRC
              7: WRITEWAIT1
              8: POWERDOWN
              9: POWERUP
              10: WRITESTART1
              11: WRITESTART2
              12: GENPULSES
              13: WRITEWAIT2
              15: STARTPOWDOWN
          FIFO_LEVEL: {bits: 8:4, varies: volatile}
          WRITE_THRESHOLD: 13:9
          READ_THRESHOLD: 18:14
          FORCE_DATA_MODE: 19
          CLOCK_PULSE: 20
          BYPASS: 21
      SDHCFG:
        at: 0x38
        about: The bus's width, and which interrupts are enabled
        fields:
          REL_CMD_LINE: 0
          WIDE_INT_BUS: 1
          WIDE_EXT_BUS: 2
          SLOW_CARD: 3
          DATA_IRPT_EN: 4
          SDIO_IRPT_EN: 5
          BLOCK_IRPT_EN: 8
          BUSY_IRPT_EN: 10
      SDHBCT: {at: 0x3c, about: Bytes in a block}
      SDDATA: {at: 0x40, varies: data, about: The FIFO to and from the card}
      SDHBLC: {at: 0x50, about: Blocks to transfer}

activities:
  - kind: request
    name: command
    start: {on: write, name: SDCMD, mask: 0x8000}
    end: {on: read, name: SDCMD, mask: 0x8000, value: 0}
    settings: [SDCMD, SDARG, SDHBLC, SDHBCT, SDHCFG]

interrupts:
  - name: sdhost
    raised: {on: read, name: SDHSTS, mask: 0x700}
    cleared: {on: write, name: SDHSTS, mask: 0x700}
