/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A Cortex-A15 and a Cortex-M3 that share their memory, devices and interrupts. */
#include "qemu/osdep.h"

#include "exec/address-spaces.h"
#include "hetero.h"
#include "hw/arm/armv7m.h"
#include "hw/arm/boot.h"
#include "hw/boards.h"
#include "hw/char/pl011.h"
#include "hw/qdev-clock.h"
#include "hw/qdev-properties.h"
#include "hw/sd/sdhci.h"
#include "qapi/error.h"
#include "sysemu/sysemu.h"

#define M3_HZ 200000000
#define GIC_PRIVATE_LINES 32
#define SDHCI_CAPABILITIES 0x69ec0080 /* Arasan's, as in the Zynq */

/* Device N has interrupt line N, and its registers at HETERO_DEVICES + N * 64 KiB. */
enum { UART = 1, RTC, SD_HOST, USB_HOST, VIRTIO_FIRST, VIRTIO_SECOND };

static void add_device(HeteroControl *control, DeviceState *device, int number)
{
    sysbus_realize_and_unref(SYS_BUS_DEVICE(device), &error_fatal);
    sysbus_mmio_map(SYS_BUS_DEVICE(device), 0, HETERO_DEVICES + (number << 16));
    sysbus_connect_irq(SYS_BUS_DEVICE(device), 0, qdev_get_gpio_in(DEVICE(control), number));
}

static void add_devices(HeteroControl *control)
{
    DeviceState *uart = qdev_new(TYPE_PL011), *sd_host = qdev_new(TYPE_SYSBUS_SDHCI);

    qdev_prop_set_chr(uart, "chardev", serial_hd(0));
    qdev_prop_set_uint8(sd_host, "sd-spec-version", 2);
    qdev_prop_set_uint64(sd_host, "capareg", SDHCI_CAPABILITIES);
    add_device(control, uart, UART);
    add_device(control, qdev_new("pl031"), RTC);
    add_device(control, sd_host, SD_HOST);
    add_device(control, qdev_new("platform-ehci-usb"), USB_HOST);
    add_device(control, qdev_new("virtio-mmio"), VIRTIO_FIRST);
    add_device(control, qdev_new("virtio-mmio"), VIRTIO_SECOND);
}

static void add_cpu(MachineState *machine, HeteroControl *control)
{
    Object *cpu = object_new(ARM_CPU_TYPE_NAME("cortex-a15"));
    DeviceState *gic = qdev_new("a15mpcore_priv");

    object_property_add_child(OBJECT(machine), "cpu", cpu);
    object_property_set_bool(cpu, "has_el3", false, &error_fatal);
    object_property_set_bool(cpu, "has_el2", false, &error_fatal);
    CPU(cpu)->cluster_index = 0; /* or the cores would run each other's translations */
    control->cpu = ARM_CPU(cpu);
    control->cpu->env.counts_retired = true;
    qdev_realize_and_unref(DEVICE(cpu), NULL, &error_fatal);

    qdev_prop_set_uint32(gic, "num-cpu", 1);
    qdev_prop_set_uint32(gic, "num-irq", GIC_PRIVATE_LINES + HETERO_LINES);
    sysbus_realize_and_unref(SYS_BUS_DEVICE(gic), &error_fatal);
    sysbus_mmio_map(SYS_BUS_DEVICE(gic), 0, HETERO_GIC);
    sysbus_connect_irq(SYS_BUS_DEVICE(gic), 0, qdev_get_gpio_in(DEVICE(cpu), ARM_CPU_IRQ));
    for (int line = 0; line < HETERO_LINES; line++)
        control->to_cpu[line] = qdev_get_gpio_in(gic, line);
}

static void add_m3(MachineState *machine, HeteroControl *control)
{
    DeviceState *m3 = qdev_new(TYPE_ARMV7M);
    Clock *clock = clock_new(OBJECT(machine), "m3-clock");

    object_property_add_child(OBJECT(machine), "m3", OBJECT(m3));
    clock_set_hz(clock, M3_HZ);
    qdev_connect_clock_in(m3, "cpuclk", clock);
    qdev_prop_set_string(m3, "cpu-type", ARM_CPU_TYPE_NAME("cortex-m3"));
    qdev_prop_set_uint32(m3, "num-irq", HETERO_LINES);
    qdev_prop_set_uint32(m3, "init-nsvtor", HETERO_M3_RAM);
    qdev_prop_set_bit(m3, "start-powered-off", true);
    object_property_set_link(OBJECT(m3), "memory", OBJECT(&control->bus->view), &error_fatal);
    sysbus_realize_and_unref(SYS_BUS_DEVICE(m3), &error_fatal);
    control->m3 = ARMV7M(m3)->cpu;
    control->m3->env.counts_retired = true;
    hetero_bus_attach(control->bus, control->m3);
    for (int line = 0; line < HETERO_LINES; line++)
        control->to_m3[line] = qdev_get_gpio_in(m3, line);
}

static void share(HeteroBus *bus, hwaddr address, MemoryRegion *region)
{
    MemoryRegion *alias = g_new(MemoryRegion, 1);

    memory_region_add_subregion(get_system_memory(), address, region);
    memory_region_init_alias(alias, OBJECT(bus), memory_region_name(region), region, 0,
                             memory_region_size(region));
    memory_region_add_subregion(&bus->view, address, alias);
}

static DeviceState *new_part(MachineState *machine, const char *name, const char *type)
{
    DeviceState *part = qdev_new(type);

    object_property_add_child(OBJECT(machine), name, OBJECT(part));
    return part;
}

static void hetero_init(MachineState *machine)
{
    static struct arm_boot_info boot = {.loader_start = HETERO_RAM, .board_id = -1};
    HeteroControl *control = HETERO_CONTROL(new_part(machine, "control", TYPE_HETERO_CONTROL));
    MemoryRegion *m3_ram = g_new(MemoryRegion, 1);

    control->bus = HETERO_BUS(new_part(machine, "bus", TYPE_HETERO_BUS));
    qdev_realize_and_unref(DEVICE(control->bus), NULL, &error_fatal);
    sysbus_realize_and_unref(SYS_BUS_DEVICE(control), &error_fatal);
    memory_region_init_ram(m3_ram, NULL, "m3-ram", HETERO_M3_RAM_BYTES, &error_fatal);
    share(control->bus, HETERO_M3_RAM, m3_ram);
    share(control->bus, HETERO_CONTROLLER, &control->registers);
    share(control->bus, HETERO_RAM, machine->ram);

    add_cpu(machine, control);
    add_devices(control);
    /* Before there is an M3, which it would take for a second core of the CPU. */
    boot.ram_size = machine->ram_size;
    arm_load_kernel(control->cpu, machine, &boot);
    add_m3(machine, control);
}

static void hetero_describe(MachineClass *machine)
{
    machine->desc = "Cortex-A15 with a peripheral Cortex-M3";
    machine->init = hetero_init;
    machine->min_cpus = machine->default_cpus = machine->max_cpus = 2;
    machine->default_ram_id = "ram";
    machine->default_ram_size = 256 << 20;
}

DEFINE_MACHINE("hetero", hetero_describe)
