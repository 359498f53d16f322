/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A device of the virt board whose registers and interrupt belong to a model in another process.
 * Boardyard's docs/internals/bridge.md specifies the messages.
 */
#include "qemu/osdep.h"

#include "exec/address-spaces.h"
#include "hw/arm/fdt.h"
#include "hw/arm/virt.h"
#include "hw/irq.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "qemu/lockable.h"
#include "qemu/main-loop.h"
#include "sysemu/device_tree.h"
#include "sysemu/reset.h"

#define TYPE_BRIDGE "bridge"
OBJECT_DECLARE_SIMPLE_TYPE(Bridge, BRIDGE)

#define CLAIM_BYTES 4
#define PING_INTERVAL_US 1000000
#define EXIT_MODEL_FAILED 70

enum bridge_operation { BRIDGE_PING, BRIDGE_READ, BRIDGE_WRITE, BRIDGE_CLAIM, BRIDGE_RESET };

/* Both are little-endian, and have no hidden padding. */
struct bridge_request {
    uint8_t operation;
    uint8_t size;
    uint8_t secure;
    uint8_t reserved;
    uint32_t offset;
    uint64_t value;
};

struct bridge_reply {
    uint8_t bus_error;
    uint8_t reserved[7];
    uint64_t value;
};

struct Bridge {
    DeviceState parent_obj;

    char *name;
    char *compatible;
    char *regions;
    uint64_t address;
    uint64_t claim_address;
    uint32_t size;
    uint32_t spi;
    uint32_t patience_s;
    int32_t requests_fd;
    int32_t interrupt_fd;

    MemoryRegion window;
    MemoryRegion claim_register;
    qemu_irq line;
    QemuThread watchdog;
    bool started;

    /* Lets one request out at a time, and guards `claimed`. Its holder never takes the BQL. */
    QemuMutex turn;
    bool claimed;
};

/* The guest cannot go on without its device, and must not be blamed for it. */
static G_NORETURN void bridge_fail(Bridge *bridge, const char *fault)
{
    static GMutex reporting;

    /* A core and the main loop may both notice, and the lab reads one whole line. */
    g_mutex_lock(&reporting);
    error_report("the model of %s %s", bridge->name, fault);
    _exit(EXIT_MODEL_FAILED);
}

static struct bridge_reply bridge_exchange(Bridge *bridge, struct bridge_request request)
{
    struct bridge_reply reply;
    ssize_t got;

    if (TEMP_FAILURE_RETRY(send(bridge->requests_fd, &request, sizeof(request), MSG_NOSIGNAL)) < 0)
        bridge_fail(bridge, "hung up");
    got = TEMP_FAILURE_RETRY(recv(bridge->requests_fd, &reply, sizeof(reply), MSG_TRUNC));
    if (got < 0 && errno == EAGAIN)
        bridge_fail(bridge, g_strdup_printf("did not answer within %u s", bridge->patience_s));
    if (got != sizeof(reply))
        bridge_fail(bridge, got > 0 ? "sent a reply of the wrong length" : "hung up");
    return reply;
}

static struct bridge_reply bridge_ask(Bridge *bridge, struct bridge_request request)
{
    bool is_access = request.operation == BRIDGE_READ || request.operation == BRIDGE_WRITE;

    QEMU_LOCK_GUARD(&bridge->turn);
    if (is_access && bridge->claimed && !request.secure)
        return (struct bridge_reply){.bus_error = true};
    if (request.operation == BRIDGE_CLAIM)
        qatomic_set(&bridge->claimed, request.value != 0);
    return bridge_exchange(bridge, request);
}

/* Under the BQL, which keeps the levels in order. */
static void bridge_follow_interrupt(void *opaque)
{
    Bridge *bridge = opaque;
    uint8_t level;
    ssize_t got;

    while ((got = TEMP_FAILURE_RETRY(recv(bridge->interrupt_fd, &level, 1, MSG_DONTWAIT))) > 0)
        qemu_set_irq(bridge->line, level != 0);
    if (got == 0)
        bridge_fail(bridge, "hung up");
}

/* Only the core that asks waits for the model: other cores, timers and I/O go on. */
static struct bridge_reply bridge_ask_from_core(Bridge *bridge, struct bridge_request request)
{
    struct bridge_reply reply;

    qemu_mutex_unlock_iothread();
    reply = bridge_ask(bridge, request);
    qemu_mutex_lock_iothread();
    /* So that a line that was acknowledged is low before the handler returns. */
    bridge_follow_interrupt(bridge);
    return reply;
}

static MemTxResult bridge_access(Bridge *bridge, enum bridge_operation operation, hwaddr offset,
                                 uint64_t *value, unsigned size, MemTxAttrs attrs)
{
    struct bridge_request request = {
        .operation = operation,
        .size = size,
        .secure = attrs.secure,
        .offset = cpu_to_le32(offset),
        .value = cpu_to_le64(*value),
    };
    struct bridge_reply reply;

    /* Another device's DMA, which has no attributes, comes from code that must keep the BQL. */
    if (attrs.unspecified)
        return MEMTX_ERROR;
    reply = bridge_ask_from_core(bridge, request);
    *value = le64_to_cpu(reply.value);
    return reply.bus_error ? MEMTX_ERROR : MEMTX_OK;
}

static MemTxResult bridge_read(void *bridge, hwaddr offset, uint64_t *value, unsigned size,
                               MemTxAttrs attrs)
{
    *value = 0;
    return bridge_access(bridge, BRIDGE_READ, offset, value, size, attrs);
}

static MemTxResult bridge_write(void *bridge, hwaddr offset, uint64_t value, unsigned size,
                                MemTxAttrs attrs)
{
    return bridge_access(bridge, BRIDGE_WRITE, offset, &value, size, attrs);
}

static const MemoryRegionOps bridge_window_ops = {
    .read_with_attrs = bridge_read,
    .write_with_attrs = bridge_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = {.min_access_size = 1, .max_access_size = 8},
    .impl = {.min_access_size = 1, .max_access_size = 8},
};

static uint64_t bridge_claim_read(void *opaque, hwaddr offset, unsigned size)
{
    Bridge *bridge = opaque;

    return qatomic_read(&bridge->claimed);
}

static void bridge_claim_write(void *bridge, hwaddr offset, uint64_t value, unsigned size)
{
    struct bridge_request claim = {.operation = BRIDGE_CLAIM, .value = cpu_to_le64(value & 1)};

    bridge_ask_from_core(bridge, claim);
}

static const MemoryRegionOps bridge_claim_ops = {
    .read = bridge_claim_read,
    .write = bridge_claim_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = {.min_access_size = CLAIM_BYTES, .max_access_size = CLAIM_BYTES},
};

static void bridge_reset(void *opaque)
{
    Bridge *bridge = opaque;

    /* At power-on the model is new. */
    if (bridge->started) {
        if (qatomic_read(&bridge->claimed))
            bridge_ask(bridge, (struct bridge_request){.operation = BRIDGE_CLAIM});
        bridge_ask(bridge, (struct bridge_request){.operation = BRIDGE_RESET});
    }
    bridge->started = true;
}

/* Finds a model that hangs while the guest merely waits for its interrupt. */
static void *bridge_watch(void *bridge)
{
    for (;;) {
        g_usleep(PING_INTERVAL_US);
        bridge_ask(bridge, (struct bridge_request){.operation = BRIDGE_PING});
    }
    return NULL;
}

/* `regions` is empty, or NAME:OFFSET:SIZE for each part of the window, with spaces between. */
static bool bridge_describe_window(Bridge *bridge, void *fdt, const char *node, Error **errp)
{
    g_auto(GStrv) regions = g_strsplit(bridge->regions ?: "", " ", -1);
    guint count = g_strv_length(regions);
    g_autofree uint64_t *reg = g_new(uint64_t, 2 * count);

    if (count == 0) {
        qemu_fdt_setprop_sized_cells(fdt, node, "reg", 2, bridge->address, 2, bridge->size);
        return true;
    }
    for (guint i = 0; i < count; i++) {
        char *colon = strchr(regions[i], ':');
        uint32_t offset, size;

        if (!colon || sscanf(colon, ":%" SCNu32 ":%" SCNu32, &offset, &size) != 2) {
            error_setg(errp, "'%s' is not NAME:OFFSET:SIZE", regions[i]);
            return false;
        }
        *colon = '\0';
        reg[2 * i] = cpu_to_be64(bridge->address + offset);
        reg[2 * i + 1] = cpu_to_be64(size);
    }
    qemu_fdt_setprop(fdt, node, "reg", reg, 2 * count * sizeof(*reg));
    qemu_fdt_setprop_string_array(fdt, node, "reg-names", regions, count);
    return true;
}

static bool bridge_describe(Bridge *bridge, VirtMachineState *virt, Error **errp)
{
    void *fdt = MACHINE(virt)->fdt;
    g_autofree char *node = g_strdup_printf("/%s@%" PRIx64, bridge->name, bridge->address);

    qemu_fdt_add_subnode(fdt, node);
    qemu_fdt_setprop_string(fdt, node, "compatible", bridge->compatible);
    qemu_fdt_setprop_cells(fdt, node, "interrupts", GIC_FDT_IRQ_TYPE_SPI, bridge->spi,
                           GIC_FDT_IRQ_FLAGS_LEVEL_HI);
    qemu_fdt_setprop(fdt, node, "dma-coherent", NULL, 0);
    if (virt->secure)
        qemu_fdt_setprop_u64(fdt, node, "boardyard,claim-register", bridge->claim_address);
    return bridge_describe_window(bridge, fdt, node, errp);
}

static void bridge_map(Bridge *bridge, MemoryRegion *space, hwaddr address, MemoryRegion *region,
                       const MemoryRegionOps *ops, uint64_t size)
{
    memory_region_init_io(region, OBJECT(bridge), ops, bridge, bridge->name, size);
    /* The guard would refuse a second core while the first one waits. `turn` queues it instead. */
    region->disable_reentrancy_guard = true;
    memory_region_add_subregion(space, address, region);
}

static void bridge_realize(DeviceState *device, Error **errp)
{
    Bridge *bridge = BRIDGE(device);
    VirtMachineState *virt = (void *)object_dynamic_cast(qdev_get_machine(), TYPE_VIRT_MACHINE);
    struct timeval patience = {.tv_sec = bridge->patience_s};

    if (!virt || !bridge->name || !bridge->compatible || !bridge->address || !bridge->size) {
        error_setg(errp, "a bridge needs the virt board, a name, compatible, address and size");
        return;
    }
    if (setsockopt(bridge->requests_fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) ||
        !g_unix_set_fd_nonblocking(bridge->requests_fd, false, NULL) ||
        !g_unix_set_fd_nonblocking(bridge->interrupt_fd, true, NULL)) {
        error_setg_errno(errp, errno, "requests-fd and interrupt-fd must be open sockets");
        return;
    }
    if (!bridge_describe(bridge, virt, errp))
        return;

    qemu_mutex_init(&bridge->turn);
    bridge->line = qdev_get_gpio_in(virt->gic, bridge->spi);
    bridge_map(bridge, get_system_memory(), bridge->address, &bridge->window, &bridge_window_ops,
               bridge->size);
    if (virt->secure) {
        Object *space = object_property_get_link(OBJECT(first_cpu), "secure-memory", &error_abort);

        bridge_map(bridge, MEMORY_REGION(space), bridge->claim_address, &bridge->claim_register,
                   &bridge_claim_ops, CLAIM_BYTES);
    }
    qemu_set_fd_handler(bridge->interrupt_fd, bridge_follow_interrupt, NULL, bridge);
    qemu_register_reset(bridge_reset, bridge);
    qemu_thread_create(&bridge->watchdog, "bridge", bridge_watch, bridge, QEMU_THREAD_DETACHED);
}

static Property bridge_properties[] = {
    DEFINE_PROP_STRING("name", Bridge, name),
    DEFINE_PROP_STRING("compatible", Bridge, compatible),
    DEFINE_PROP_STRING("regions", Bridge, regions),
    DEFINE_PROP_UINT64("address", Bridge, address, 0),
    DEFINE_PROP_UINT64("claim-address", Bridge, claim_address, 0),
    DEFINE_PROP_UINT32("size", Bridge, size, 0),
    DEFINE_PROP_UINT32("spi", Bridge, spi, 0),
    DEFINE_PROP_UINT32("patience-s", Bridge, patience_s, 5),
    DEFINE_PROP_INT32("requests-fd", Bridge, requests_fd, -1),
    DEFINE_PROP_INT32("interrupt-fd", Bridge, interrupt_fd, -1),
    DEFINE_PROP_END_OF_LIST(),
};

static void bridge_class_init(ObjectClass *class, void *data)
{
    DeviceClass *device_class = DEVICE_CLASS(class);

    device_class->desc = "Registers and an interrupt that another process models";
    device_class->realize = bridge_realize;
    device_class->hotpluggable = false;
    device_class_set_props(device_class, bridge_properties);
    set_bit(DEVICE_CATEGORY_MISC, device_class->categories);
}

static const TypeInfo bridge_types[] = {{
    .name = TYPE_BRIDGE,
    .parent = TYPE_DEVICE,
    .instance_size = sizeof(Bridge),
    .class_init = bridge_class_init,
}};

DEFINE_TYPES(bridge_types)
