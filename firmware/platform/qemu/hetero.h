/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The hetero board's own parts. docs/reference/hetero-board.md is its data sheet. */
#ifndef HW_ARM_HETERO_H
#define HW_ARM_HETERO_H

#include "cpu.h"
#include "hw/sysbus.h"

#define HETERO_GIC 0x08000000
#define HETERO_DEVICES 0x09000000
#define HETERO_DEVICES_BYTES 0x00100000
#define HETERO_CONTROLLER 0x0b000000
#define HETERO_CONTROLLER_BYTES 0x1000
#define HETERO_M3_RAM 0x20000000
#define HETERO_M3_RAM_BYTES (16 << 20)
#define HETERO_RAM 0x40000000

/* Line 0 is each core's doorbell. Every other goes to both cores, under the same number. */
#define HETERO_LINES 32

#define TYPE_HETERO_BUS "hetero-bus"
OBJECT_DECLARE_SIMPLE_TYPE(HeteroBus, HETERO_BUS)

/* What lies between the M3 and the rest: an MMU as the OMAP4 has there, and a port to the devices.
 */
struct HeteroBus {
    DeviceState parent;
    MemoryRegion view, port;
    uint32_t table; /* 0 leaves addresses as they are */
    uint32_t accesses;
    uint32_t until_error; /* 0 if no error is to come */
};

void hetero_bus_attach(HeteroBus *bus, ARMCPU *m3);

#define TYPE_HETERO_CONTROL "hetero-control"
OBJECT_DECLARE_SIMPLE_TYPE(HeteroControl, HETERO_CONTROL)

/* Powers the two cores, counts their time and instructions, and distributes the interrupts. */
struct HeteroControl {
    SysBusDevice parent;
    MemoryRegion registers;
    ARMCPU *cpu, *m3;
    HeteroBus *bus;
    qemu_irq to_cpu[HETERO_LINES], to_m3[HETERO_LINES];
    uint32_t levels;
    QEMUTimer *wake_timer, *silence_timer;
    uint32_t state;
    uint32_t counter_high;
    uint32_t retired_at_stop;
    uint32_t hand_overs, sleeps, most_while_stopped;
    uint32_t silence_line, silence_ms, silent;
};

#endif
