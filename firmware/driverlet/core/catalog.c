// SPDX-License-Identifier: Apache-2.0
// The templates that were loaded, and the choice among them.
#include <string.h>

#include "template.h"

static struct template templates[DRIVERLET_TEMPLATES_MAX];
static size_t template_count;

static bool has_property(const struct recording *recording, const char *key, const char *wanted)
{
    const char *value = recording_find_property(recording, key);

    return value && !strcmp(value, wanted);
}

static enum driverlet_status map_banks(struct template *template)
{
    struct recording_bank bank;

    for (uint32_t i = 0; recording_get_bank(&template->recording, i, &bank); i++) {
        if (i == TEMPLATE_BANKS_MAX)
            return DRIVERLET_NO_ROOM;
        template->registers[i] = port_map(bank.base, bank.size);
        template->bank_bytes[i] = bank.size;
        if (!template->registers[i])
            return DRIVERLET_OUT_OF_BOUNDS;
    }
    return DRIVERLET_OK;
}

// A request is checked again with its own arguments and buffer.
static enum driverlet_status check_as_recorded(const struct template *template)
{
    static struct run run;
    struct recording_variable variable;
    enum driverlet_status status;

    run = (struct run){.template = template, .buffer_bytes = template->resets ? 0 : SIZE_MAX};
    for (uint32_t i = 0; recording_get_variable(&template->recording, i, &variable); i++) {
        if (i == TEMPLATE_VARIABLES_MAX)
            return DRIVERLET_NO_ROOM;
        run.values[i] = variable.recorded;
    }
    status = run_prepare(&run);
    run_finish(&run);
    return status;
}

static bool names_a_parameter(const struct recording *recording, uint64_t expression)
{
    struct recording_variable variable;
    struct recording_term term;

    for (uint32_t i = (uint32_t)expression - 1;
         recording_get_term(recording, i, &term) && term.op != RECORDING_OP_END; i++)
        if (term.op == RECORDING_OP_VARIABLE &&
            recording_get_variable(recording, (uint32_t)term.operand - 1, &variable) &&
            !variable.event)
            return true;
    return false;
}

static bool has_fixed_bounds(const struct recording *recording)
{
    struct recording_event event;

    for (uint32_t i = 0; recording_get_event(recording, i, &event); i++)
        if ((event.flags & RECORDING_ADDRESS_IS_EXPRESSION &&
             names_a_parameter(recording, event.address)) ||
            (event.flags & RECORDING_EXTENT_IS_EXPRESSION &&
             names_a_parameter(recording, event.extent)))
            return false;
    return true;
}

static enum driverlet_status keep(const struct template *template, const void **replaced)
{
    size_t place = 0;

    while (place < template_count && strcmp(templates[place].name, template->name))
        place++;
    if (place == DRIVERLET_TEMPLATES_MAX)
        return DRIVERLET_NO_ROOM;
    *replaced = templates[place].recording.bytes;
    templates[place] = *template;
    template_count += place == template_count;
    return DRIVERLET_OK;
}

enum driverlet_status driverlet_load(const void *bytes, size_t size, const uint8_t *keys,
                                     size_t key_count, const void **replaced)
{
    struct template template = {0};
    const struct recording *recording = &template.recording;
    enum driverlet_status status;
    size_t fault_offset;

    *replaced = NULL;
    if (recording_open(&template.recording, bytes, size, &fault_offset) != RECORDING_OK)
        return DRIVERLET_MALFORMED;
    if (recording_check_signature(recording, keys, key_count) != RECORDING_TRUSTED)
        return DRIVERLET_UNTRUSTED;
    template.name = recording_find_property(recording, "name");
    template.device = recording_find_property(recording, "device");
    template.resets = has_property(recording, "role", "reset");
    if (!template.name || !template.device || !has_property(recording, "system", "driverlet"))
        return DRIVERLET_MALFORMED;
    status = map_banks(&template);
    if (status == DRIVERLET_OK)
        status = check_as_recorded(&template);
    template.has_fixed_bounds = has_fixed_bounds(recording);
    return status == DRIVERLET_OK ? keep(&template, replaced) : status;
}

static bool find_argument(const struct driverlet_request *request, const char *name,
                          uint64_t *value)
{
    for (size_t i = 0; request && i < request->argument_count; i++) {
        if (!strcmp(request->arguments[i].name, name)) {
            *value = request->arguments[i].value;
            return true;
        }
    }
    return false;
}

static bool covers(const struct recording *recording, const struct driverlet_request *request,
                   uint64_t *values)
{
    struct recording_variable variable;
    struct recording_constraint constraint;
    uint64_t holds;

    for (uint32_t i = 0; recording_get_variable(recording, i, &variable); i++) {
        values[i] = variable.recorded;
        if (!variable.event &&
            !find_argument(request, recording_string(recording, variable.name), &values[i]))
            return false;
    }
    for (uint32_t i = 0; recording_get_constraint(recording, i, &constraint); i++)
        if (!recording_evaluate(recording, constraint.expression, values, &holds) || !holds)
            return false;
    return true;
}

struct template *catalog_choose(const char *device, const struct driverlet_request *request,
                                uint64_t *values)
{
    for (struct template *template = templates; template <templates + template_count; template ++)
        if (template->resets == !request && !strcmp(template->device, device) &&
            covers(&template->recording, request, values))
            return template;
    return NULL;
}

void driverlet_forget_devices(void)
{
    for (size_t i = 0; i < template_count; i++)
        templates[i].is_ready = false;
}
