/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The M3's way to the CPU's memory and devices. Setting `until-error` to N makes the Nth access to
 * a device from then on a bus error.
 */
#include "qemu/osdep.h"

#include "exec/address-spaces.h"
#include "hetero.h"

#define PRIVATE_PERIPHERALS 0xe0000000
#define PRIVATE_PERIPHERALS_BYTES 0x00100000
#define NOWHERE 0x10000000

/* ARMv7's short descriptors. */
#define KIND_MASK 3
#define KIND_TABLE 1
#define KIND_SMALL_OR_SECTION 2
#define SECTION_READ_ONLY (1 << 15)
#define PAGE_READ_ONLY (1 << 9)

static bool within(hwaddr address, hwaddr start, hwaddr bytes)
{
    return address - start < bytes;
}

static bool bus_walk(HeteroBus *bus, hwaddr *address, bool *read_only)
{
    uint32_t entry = ldl_le_phys(&address_space_memory, bus->table + (*address >> 20) * 4);

    if (entry & KIND_SMALL_OR_SECTION) {
        *read_only = entry & SECTION_READ_ONLY;
        *address = deposit32(entry, 0, 20, *address);
        return true;
    }
    if ((entry & KIND_MASK) != KIND_TABLE)
        return false;
    entry = ldl_le_phys(&address_space_memory, (entry & ~0x3ff) + extract32(*address, 12, 8) * 4);
    *read_only = entry & PAGE_READ_ONLY;
    *address = deposit32(entry, 0, 12, *address);
    return entry & KIND_SMALL_OR_SECTION;
}

static void bus_translate(void *opaque, hwaddr *address, int *rights, bool is_write)
{
    HeteroBus *bus = opaque;
    bool read_only = false;

    if (!bus->table || within(*address, HETERO_M3_RAM, HETERO_M3_RAM_BYTES) ||
        within(*address, HETERO_CONTROLLER, HETERO_CONTROLLER_BYTES) ||
        within(*address, PRIVATE_PERIPHERALS, PRIVATE_PERIPHERALS_BYTES))
        return;
    if (!bus_walk(bus, address, &read_only) || (read_only && is_write)) {
        *address = NOWHERE;
        *rights = is_write ? PAGE_WRITE : *rights & ~PAGE_WRITE;
    } else if (read_only) {
        *rights &= ~PAGE_WRITE;
    }
}

static MemTxResult port_pass(HeteroBus *bus, hwaddr offset, uint64_t *value, unsigned size,
                             MemTxAttrs attrs, bool is_write)
{
    bus->accesses++;
    if (bus->until_error && --bus->until_error == 0)
        return MEMTX_ERROR;
    return address_space_rw(&address_space_memory, HETERO_DEVICES + offset, attrs, value, size,
                            is_write);
}

static MemTxResult port_read(void *bus, hwaddr offset, uint64_t *value, unsigned size,
                             MemTxAttrs attrs)
{
    uint64_t bytes = 0;
    MemTxResult result = port_pass(bus, offset, &bytes, size, attrs, false);

    *value = le64_to_cpu(bytes);
    return result;
}

static MemTxResult port_write(void *bus, hwaddr offset, uint64_t value, unsigned size,
                              MemTxAttrs attrs)
{
    uint64_t bytes = cpu_to_le64(value);

    return port_pass(bus, offset, &bytes, size, attrs, true);
}

static const MemoryRegionOps port_ops = {
    .read_with_attrs = port_read,
    .write_with_attrs = port_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
};

void hetero_bus_attach(HeteroBus *bus, ARMCPU *m3)
{
    m3->env.bus_translate = bus_translate;
    m3->env.bus = bus;
}

static void bus_init(Object *object)
{
    HeteroBus *bus = HETERO_BUS(object);

    memory_region_init(&bus->view, object, "m3-view", 1ull << 32);
    memory_region_init_io(&bus->port, object, &port_ops, bus, "m3-port", HETERO_DEVICES_BYTES);
    memory_region_add_subregion(&bus->view, HETERO_DEVICES, &bus->port);
    object_property_add_uint32_ptr(object, "accesses", &bus->accesses, OBJ_PROP_FLAG_READ);
    object_property_add_uint32_ptr(object, "until-error", &bus->until_error,
                                   OBJ_PROP_FLAG_READWRITE);
}

static void bus_register(void)
{
    static const TypeInfo type = {
        .name = TYPE_HETERO_BUS,
        .parent = TYPE_DEVICE,
        .instance_size = sizeof(HeteroBus),
        .instance_init = bus_init,
    };

    type_register_static(&type);
}
type_init(bus_register)
