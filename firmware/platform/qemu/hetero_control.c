/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The hetero board's system controller. Setting `silence-line` and then `silence-ms` makes a device
 * late once: when it next interrupts while the M3 is in charge, neither core hears it for so long.
 */
#include "qemu/osdep.h"

#include "arm-powerctl.h"
#include "exec/exec-all.h"
#include "hetero.h"
#include "hw/irq.h"
#include "qemu/timer.h"

#define COUNTER_PERIOD_NS 16 /* as the CPU's generic timer */

enum {
    M3_RUN = 0x00,
    M3_TABLE = 0x04,
    STATE = 0x08,
    DOORBELL_CLEAR = 0x0c,
    SLEEP_MS = 0x10,
    COUNTER_LOW = 0x20,
    COUNTER_HIGH = 0x24,
    CPU_INSTRUCTIONS = 0x30,
    M3_INSTRUCTIONS = 0x34,
};

enum { STATE_CPU, STATE_M3, STATE_ASLEEP };

static void arm_timer_ms(QEMUTimer *timer, uint32_t ms)
{
    timer_mod(timer, qemu_clock_get_ms(QEMU_CLOCK_VIRTUAL) + ms);
}

static void control_drive(HeteroControl *control, int line)
{
    bool level = extract32(control->levels & ~control->silent, line, 1);

    qemu_set_irq(control->to_cpu[line], level);
    qemu_set_irq(control->to_m3[line], level);
}

static void control_follow(void *opaque, int line, int level)
{
    HeteroControl *control = opaque;

    if (level && control->silence_ms && line == control->silence_line &&
        control->state == STATE_M3 && !control->silent) {
        control->silent = 1u << line;
        arm_timer_ms(control->silence_timer, control->silence_ms);
        control->silence_ms = 0;
    }
    control->levels = deposit32(control->levels, line, 1, level != 0);
    control_drive(control, line);
}

static void control_end_silence(void *opaque)
{
    HeteroControl *control = opaque;
    int line = ctz32(control->silent);

    control->silent = 0;
    control_drive(control, line);
}

/* It stops at its next WFI, keeps its registers, and no interrupt wakes it. */
static void control_stop_cpu(HeteroControl *control, uint32_t state)
{
    control->state = state;
    control->retired_at_stop = control->cpu->env.retired;
    control->cpu->power_state = PSCI_OFF;
}

static void control_wake_cpu(void *opaque)
{
    HeteroControl *control = opaque;
    uint32_t ran = qatomic_read(&control->cpu->env.retired) - control->retired_at_stop;

    control->most_while_stopped = MAX(control->most_while_stopped, ran);
    control->state = STATE_CPU;
    control->cpu->power_state = PSCI_ON;
    qemu_irq_raise(control->to_cpu[0]);
}

static void control_hand_over(HeteroControl *control)
{
    control_stop_cpu(control, STATE_M3);
    control->hand_overs++;
    tlb_flush(CPU(control->m3));
    qemu_irq_pulse(control->to_m3[0]);
}

static uint64_t control_read(void *opaque, hwaddr offset, unsigned size)
{
    HeteroControl *control = opaque;
    uint64_t count;

    switch (offset) {
    case M3_RUN:
        return control->m3->power_state != PSCI_OFF;
    case M3_TABLE:
        return control->bus->table;
    case STATE:
        return control->state;
    case COUNTER_LOW:
        count = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) / COUNTER_PERIOD_NS;
        control->counter_high = count >> 32;
        return (uint32_t)count;
    case COUNTER_HIGH:
        return control->counter_high;
    case CPU_INSTRUCTIONS:
        return qatomic_read(&control->cpu->env.retired);
    case M3_INSTRUCTIONS:
        return qatomic_read(&control->m3->env.retired);
    }
    return 0;
}

static void control_write(void *opaque, hwaddr offset, uint64_t value, unsigned size)
{
    HeteroControl *control = opaque;

    switch (offset) {
    case M3_RUN:
        (value ? arm_set_cpu_on_and_reset : arm_set_cpu_off)(control->m3->mp_affinity);
        break;
    case M3_TABLE:
        control->bus->table = value;
        break;
    case STATE:
        if (value == STATE_M3 && control->state == STATE_CPU)
            control_hand_over(control);
        else if (value == STATE_CPU && control->state == STATE_M3)
            control_wake_cpu(control);
        break;
    case DOORBELL_CLEAR:
        qemu_irq_lower(control->to_cpu[0]);
        break;
    case SLEEP_MS:
        if (control->state == STATE_CPU) {
            control_stop_cpu(control, STATE_ASLEEP);
            control->sleeps++;
            arm_timer_ms(control->wake_timer, value);
        }
        break;
    }
}

static const MemoryRegionOps control_ops = {
    .read = control_read,
    .write = control_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid.min_access_size = 4,
    .valid.max_access_size = 4,
};

static void control_init(Object *object)
{
    HeteroControl *control = HETERO_CONTROL(object);

    memory_region_init_io(&control->registers, object, &control_ops, control, "control",
                          HETERO_CONTROLLER_BYTES);
    qdev_init_gpio_in(DEVICE(object), control_follow, HETERO_LINES);
    control->wake_timer = timer_new_ms(QEMU_CLOCK_VIRTUAL, control_wake_cpu, control);
    control->silence_timer = timer_new_ms(QEMU_CLOCK_VIRTUAL, control_end_silence, control);
    object_property_add_uint32_ptr(object, "hand-overs", &control->hand_overs, OBJ_PROP_FLAG_READ);
    object_property_add_uint32_ptr(object, "sleeps", &control->sleeps, OBJ_PROP_FLAG_READ);
    object_property_add_uint32_ptr(object, "most-while-stopped", &control->most_while_stopped,
                                   OBJ_PROP_FLAG_READ);
    object_property_add_uint32_ptr(object, "silence-line", &control->silence_line,
                                   OBJ_PROP_FLAG_READWRITE);
    object_property_add_uint32_ptr(object, "silence-ms", &control->silence_ms,
                                   OBJ_PROP_FLAG_READWRITE);
}

static void control_register(void)
{
    static const TypeInfo type = {
        .name = TYPE_HETERO_CONTROL,
        .parent = TYPE_SYS_BUS_DEVICE,
        .instance_size = sizeof(HeteroControl),
        .instance_init = control_init,
    };

    type_register_static(&type);
}
type_init(control_register)
