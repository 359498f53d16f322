/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Makes one register of any device read wrongly. Set `address` and `skip`, clear `fired`, and last
 * set `flip`. The first write to the register after a wrong read clears `flip` again.
 */
#include "qemu/osdep.h"

#include "hw/qdev-core.h"
#include "tamper.h"

#define TYPE_TAMPER "tamper"
OBJECT_DECLARE_SIMPLE_TYPE(Tamper, TAMPER)

struct Tamper {
    DeviceState parent;
    Tamper *next;
    uint64_t address;
    uint64_t skip;
    uint32_t flip;
    uint8_t fired;
};

static Tamper *tampers;

uint32_t tamper_note_read(uint64_t address)
{
    uint32_t flip = 0;

    for (Tamper *each = tampers; each; each = each->next) {
        if (!each->flip || each->address != address)
            continue;
        if (each->skip) {
            each->skip--;
        } else {
            each->fired = true;
            flip |= each->flip;
        }
    }
    return flip;
}

void tamper_note_write(uint64_t address)
{
    for (Tamper *each = tampers; each; each = each->next) {
        if (each->fired && each->address == address)
            each->flip = 0;
    }
}

static void tamper_realize(DeviceState *device, Error **errp)
{
    Tamper *tamper = TAMPER(device);
    Object *object = OBJECT(device);

    object_property_add_uint64_ptr(object, "address", &tamper->address, OBJ_PROP_FLAG_READWRITE);
    object_property_add_uint64_ptr(object, "skip", &tamper->skip, OBJ_PROP_FLAG_READWRITE);
    object_property_add_uint32_ptr(object, "flip", &tamper->flip, OBJ_PROP_FLAG_READWRITE);
    object_property_add_uint8_ptr(object, "fired", &tamper->fired, OBJ_PROP_FLAG_READWRITE);
    tamper->next = tampers;
    tampers = tamper;
}

static void tamper_class_init(ObjectClass *class, void *data)
{
    DeviceClass *device = DEVICE_CLASS(class);

    device->desc = "Inverts bits in the reads of one register";
    device->realize = tamper_realize;
    device->hotpluggable = false;
}

static const TypeInfo tamper_types[] = {{
    .name = TYPE_TAMPER,
    .parent = TYPE_DEVICE,
    .instance_size = sizeof(Tamper),
    .class_init = tamper_class_init,
}};

DEFINE_TYPES(tamper_types)
