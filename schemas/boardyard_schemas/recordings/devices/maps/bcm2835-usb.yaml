# SPDX-License-Identifier: Apache-2.0
# Names, offsets and bits are those of Linux 6.12's usb/dwc2/hw.h. The base is a Raspberry Pi 3's.
name: bcm2835-usb
title: Broadcom BCM2835 USB controller (DesignWare OTG, as a host)
drivers: [dwc2_, _dwc2_, dwc_otg_]
blocks:
  usb:
    base: 0x3f980000
    size: 0x10000
    registers:
      GOTGCTL:
        at: 0x000
        about: The session, and which end of the cable this is
        fields: {SESREQSCS: 0, SESREQ: 1, HSTNEGSCS: 8, HNPREQ: 9, HSTSETHNPEN: 10, DEVHNPEN: 11, CONID_B: 16, DBNC_SHORT: 17, ASESVLD: 18, BSESVLD: 19, OTGVER: 20, CURMODE_HOST: 21}
      GOTGINT:
        at: 0x004
        about: Changes of session. Writing a 1 clears it
        fields: {SES_END_DET: 2, SES_REQ_SUC_STS_CHNG: 8, HST_NEG_SUC_STS_CHNG: 9, HST_NEG_DET: 17, A_DEV_TOUT_CHG: 18, DBNCE_DONE: 19}
      GAHBCFG:
        at: 0x008
        about: Enables DMA and interrupts
        fields: {GLBL_INTR_EN: 0, HBSTLEN: 4:1, DMA_EN: 5, NP_TXF_EMP_LVL: 7, P_TXF_EMP_LVL: 8}
      GUSBCFG:
        at: 0x00c
        about: Chooses the PHY, and host or device mode
        fields: {TOUTCAL: 2:0, PHYIF16: 3, ULPI_UTMI_SEL: 4, FSINTF: 5, PHYSEL: 6, DDRSEL: 7, SRPCAP: 8, HNPCAP: 9, USBTRDTIM: 13:10, ULPI_FS_LS: 17, ULPI_CLK_SUSP_M: 19, ULPI_EXT_VBUS_DRV: 20, TERMSELDLPULSE: 22, FORCEHOSTMODE: 29, FORCEDEVMODE: 30}
      GRSTCTL:
        at: 0x010
        about: Resets the core and flushes its FIFOs
        fields: {CSFTRST: 0, HSFTRST: 1, FRMCNTRRST: 2, IN_TKNQ_FLSH: 3, RXFFLSH: 4, TXFFLSH: 5, TXFNUM: 10:6, DMAREQ: 30, AHBIDLE: 31}
      GINTSTS:
        at: 0x014
        about: Pending interrupts, enabled or not
        fields:
          <<: &irq
            MODEMIS: 1
            OTGINT: 2
            RXFLVL: 4
            NPTXFEMP: 5
            USBSUSP: 11
            INCOMPL_IP: 21
            PRTINT: 24
            HCHINT: 25
            PTXFEMP: 26
            CONIDSTSCHNG: 28
            DISCONNINT: 29
            SESSREQINT: 30
            WKUPINT: 31
          CURMODE_HOST: 0
          SOF: {bits: 3, varies: volatile}
      GINTMSK: {at: 0x018, about: Enables interrupts, fields: {<<: *irq, SOF: 3}}
      GRXSTSR:
        at: 0x01c
        access: ro
        about: The packet at the head of the receive FIFO
        fields: &received
          HCHNUM: 3:0
          BYTECNT: 14:4
          DPID: {bits: 16:15, values: {0: DATA0, 1: DATA2, 2: DATA1, 3: MDATA}}
          PKTSTS: {bits: 20:17, values: {2: HCHIN, 3: HCHIN_XFER_COMP, 5: DATATOGGLEERR, 7: HCHHALTED}}
      GRXSTSP: {at: 0x020, access: ro, about: Pops the packet at the head of the receive FIFO, fields: *received}
      GRXFSIZ: {at: 0x024, about: Words in the receive FIFO, fields: {DEPTH: 15:0}}
      GNPTXFSIZ: {at: 0x028, about: Where the non-periodic transmit FIFO lies, fields: &fifo {STARTADDR: 15:0, DEPTH: 31:16}}
      GNPTXSTS:
        at: 0x02c
        access: ro
        varies: volatile
        about: Room in the non-periodic FIFO and its queue
        fields: &room {FSPCAVAIL: 15:0, QSPCAVAIL: 23:16, QTOP: 31:24}
      GI2CCTL: {at: 0x030, about: Reaches a PHY over I2C}
      GPVNDCTL: {at: 0x034, about: Reaches a ULPI PHY's registers}
      GGPIO: {at: 0x038, about: General-purpose pins}
      GUID: {at: 0x03c, about: A number of the chip maker's choosing}
      GSNPSID: {at: 0x040, access: ro, about: The core's kind and release, fields: {RELEASE: 15:0, ID: 31:16}}
      GHWCFG1: {at: 0x044, access: ro, about: The directions of the endpoints}
      GHWCFG2:
        at: 0x048
        access: ro
        about: The modes, PHYs and channels that the core has
        fields:
          OP_MODE: 2:0
          ARCHITECTURE: {bits: 4:3, values: {0: SLAVE_ONLY, 1: EXT_DMA, 2: INT_DMA}}
          HS_PHY_TYPE: 7:6
          FS_PHY_TYPE: 9:8
          NUM_DEV_EP: 13:10
          NUM_HOST_CHAN: 17:14
          DYNAMIC_FIFO: 19
      GHWCFG3:
        at: 0x04c
        access: ro
        about: The sizes of its counters and FIFO memory
        fields: {XFER_SIZE_CNTR_WIDTH: 3:0, PACKET_SIZE_CNTR_WIDTH: 6:4, DFIFO_DEPTH: 31:16}
      GHWCFG4: {at: 0x050, access: ro, about: More of what the core has, fields: {DED_FIFO_EN: 25, DESC_DMA: 30}}
      GLPMCFG: {at: 0x054, about: Link power management}
      GPWRDN: {at: 0x058, about: Hibernation}
      GDFIFOCFG: {at: 0x05c, about: How FIFO memory is divided, fields: {GDFIFOCFG: 15:0, EPINFOBASE: 31:16}}
      HPTXFSIZ: {at: 0x100, about: Where the periodic transmit FIFO lies, fields: *fifo}
      HCFG:
        at: 0x400
        about: The host's clock, speed and kind of DMA
        fields:
          FSLSPCLKSEL: {bits: 1:0, values: {0: 30_60_MHZ, 1: 48_MHZ, 2: 6_MHZ}}
          FSLSSUPP: 2
          DESCDMA: 23
          FRLISTEN: 25:24
          PERSCHEDENA: 26
      HFIR: {at: 0x404, about: PHY clocks in a frame, fields: {FRINT: 15:0, RLDCTRL: 16}}
      HFNUM: {at: 0x408, access: ro, varies: volatile, about: The frame's number and the time left in it, fields: {FRNUM: 15:0, FRREM: 31:16}}
      HPTXSTS: {at: 0x410, access: ro, varies: volatile, about: Room in the periodic FIFO and its queue, fields: *room}
      HAINT: {at: 0x414, access: ro, about: A bit for each channel that is interrupting}
      HAINTMSK: {at: 0x418, about: Enables each channel's interrupt}
      HFLBADDR: {at: 0x41c, varies: address, about: Where the frame list is}
      HPRT0:
        at: 0x440
        about: The root port's power, reset and connection
        fields:
          CONNSTS: 0
          CONNDET: 1
          ENA: 2
          ENACHG: 3
          OVRCURRACT: 4
          OVRCURRCHG: 5
          RES: 6
          SUSP: 7
          RST: 8
          LNSTS: {bits: 11:10, varies: volatile}
          PWR: 12
          TSTCTL: 16:13
          SPD: {bits: 18:17, values: {0: HIGH_SPEED, 1: FULL_SPEED, 2: LOW_SPEED}}
      PCGCTL: {at: 0xe00, about: Gates clocks and power, fields: {STOPPCLK: 0, GATEHCLK: 1, PWRCLMP: 2, RSTPDWNMODULE: 3}}
      HCFIFO{n}: {at: 0x1000, count: 8, stride: 0x1000, varies: data, about: A channel's FIFO}
    groups:
      HC{n}:
        at: 0x500
        count: 8
        stride: 0x20
        registers:
          HCCHAR:
            at: 0x00
            about: The endpoint that the channel talks to. CHENA starts it
            fields:
              MPS: 10:0
              EPNUM: 14:11
              EPDIR: {bits: 15, values: {0: OUT, 1: IN}}
              LSPDDEV: 17
              EPTYPE: {bits: 19:18, values: {0: CONTROL, 1: ISOCHRONOUS, 2: BULK, 3: INTERRUPT}}
              MULTICNT: 21:20
              DEVADDR: 28:22
              ODDFRM: {bits: 29, varies: volatile}
              CHDIS: 30
              CHENA: 31
          HCSPLT:
            at: 0x04
            about: The hub that splits transactions for a slower device
            fields:
              PRTADDR: 6:0
              HUBADDR: 13:7
              XACTPOS: {bits: 15:14, values: {0: MID, 1: END, 2: BEGIN, 3: ALL}}
              COMPSPLT: 16
              SPLTENA: 31
          HCINT:
            at: 0x08
            about: How the transfer went. Writing a 1 clears it
            fields: &channel_irq
              XFERCOMPL: 0
              CHHLTD: 1
              AHBERR: 2
              STALL: 3
              NAK: 4
              ACK: 5
              NYET: 6
              XACTERR: 7
              BBLERR: 8
              FRMOVRUN: 9
              DATATGLERR: 10
              BNA: 11
              XCS_XACT: 12
              FRM_LIST_ROLL: 13
          HCINTMSK: {at: 0x0c, about: Enables the channel's interrupts, fields: *channel_irq}
          HCTSIZ:
            at: 0x10
            about: The bytes and packets left to transfer
            fields:
              XFERSIZE: 18:0
              PKTCNT: 28:19
              PID: {bits: 30:29, values: {0: DATA0, 1: DATA2, 2: DATA1, 3: SETUP}}
              DOPNG: 31
          HCDMA: {at: 0x14, about: The buffer's bus address, fields: {WORD: {bits: 31:2, varies: address}}}
          HCDMAB: {at: 0x1c, access: ro, varies: address, about: The buffer of the running descriptor}

activities:
  # CHENA with CHDIS halts the channel instead.
  - kind: request
    name: transfer
    start: {on: write, name: HCCHAR, mask: 0xc0000000, value: 0x80000000}
    end: {on: read, name: HCINT, mask: 0x3}
    settings: [HCCHAR, HCTSIZ, HCDMA, HCSPLT]

interrupts:
  - {name: channel, raised: {on: read, name: HCINT}, cleared: {on: write, name: HCINT}}
  - name: port
    raised: {on: read, name: GINTSTS, mask: 0x1000000}
    cleared: {on: write, name: HPRT0, mask: 0x2a}
