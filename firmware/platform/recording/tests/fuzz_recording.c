// SPDX-License-Identifier: Apache-2.0
// Whatever opens is walked as a replayer would, trusting all that opening promises.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "recording.h"

#define LARGEST_UNPACKED 65536

static void walk_str(const struct recording *recording, recording_str str)
{
    assert(str + strlen(recording_string(recording, str)) < recording->count[RECORDING_STRINGS]);
}

static void walk_link(const struct recording *recording, uint32_t index,
                      const struct recording_event *event)
{
    struct recording_buffer buffer;
    struct recording_dump dump;
    struct recording_event other;

    if (event->kind == RECORDING_MARK)
        walk_str(recording, event->link);
    if (event->kind == RECORDING_COPY_IN || event->kind == RECORDING_COPY_OUT) {
        assert(recording_get_buffer(recording, event->link - 1, &buffer));
        walk_str(recording, buffer.name);
    }
    if (event->kind == RECORDING_UPLOAD && event->link)
        assert(recording_get_dump(recording, event->link - 1, &dump) && dump.size == event->extent);
    for (uint32_t i = 1; event->kind == RECORDING_POLL && i <= event->link; i++)
        assert(recording_get_event(recording, index + i, &other) && other.kind != RECORDING_POLL);
}

static void walk_events(const struct recording *recording, uint64_t *values)
{
    struct recording_event event;
    struct recording_source source;
    struct recording_bank bank;

    for (uint32_t index = 0; recording_get_event(recording, index, &event); index++) {
        if (event.bank) {
            assert(recording_get_bank(recording, event.bank - 1u, &bank));
            walk_str(recording, bank.block);
            walk_str(recording, bank.device);
            if (!(event.flags & RECORDING_ADDRESS_IS_EXPRESSION))
                assert(event.address < bank.size && event.width <= bank.size - event.address);
        }
        if (event.source) {
            assert(recording_get_source(recording, event.source - 1, &source));
            walk_str(recording, source.function);
            walk_str(recording, source.caller);
            walk_str(recording, source.file);
        }
        assert(!event.constraint || recording_is_expression(recording, event.constraint));
        walk_link(recording, index, &event);
        if (recording_resolve(recording, &event, values) && event.variable)
            values[event.variable - 1] = event.value;
    }
}

static void walk(const struct recording *recording)
{
    uint64_t *values = calloc(recording->count[RECORDING_VARIABLES], sizeof(*values)), result;
    static const uint8_t key[RECORDING_KEY_BYTES];
    struct recording_constraint constraint;
    struct recording_variable variable;
    struct recording_span span;
    struct recording_dump dump;

    recording_find_property(recording, "name");
    for (uint32_t index = 0; recording_get_variable(recording, index, &variable); index++) {
        walk_str(recording, variable.name);
        values[index] = variable.recorded;
    }
    for (uint32_t ref = 0; ref <= recording->count[RECORDING_TERMS] + 1; ref++)
        recording_evaluate(recording, ref, values, &result);
    for (uint32_t index = 0; recording_get_constraint(recording, index, &constraint); index++)
        assert(recording_is_expression(recording, constraint.expression));
    walk_events(recording, values);
    for (uint32_t index = 0; recording_get_span(recording, index, &span); index++) {
        walk_str(recording, span.label);
        assert(span.first <= span.last && span.last < recording->count[RECORDING_EVENTS]);
    }
    for (uint32_t index = 0; recording_get_dump(recording, index, &dump); index++) {
        size_t capacity = dump.size <= LARGEST_UNPACKED ? dump.size : 1;
        void *out = malloc(capacity);

        recording_unpack(recording, index, out, capacity);
        free(out);
    }
    assert(recording_check_signature(recording, key, 1) != RECORDING_TRUSTED);
    free(values);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct recording recording;
    size_t offset;

    if (recording_open(&recording, data, size, &offset))
        assert(offset <= size);
    else
        walk(&recording);
    return 0;
}
