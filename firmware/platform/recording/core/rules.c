// SPDX-License-Identifier: Apache-2.0
// The rules for records. Each function tries them in the order of the format's table of faults.
#include "rules.h"

#define KIND(name) (1u << RECORDING_##name)
#define ACCESSES (KIND(READ) | KIND(WRITE) | KIND(POLL))
#define COPIES (KIND(COPY_IN) | KIND(COPY_OUT))
#define SCALARS (KIND(RANDOM) | KIND(TIMESTAMP))
#define INPUTS (KIND(READ) | KIND(POLL) | KIND(DMA_ALLOC) | SCALARS)

union record {
    struct recording_property property;
    struct recording_bank bank;
    struct recording_source source;
    struct recording_variable variable;
    struct recording_buffer buffer;
    struct recording_term term;
    struct recording_constraint constraint;
    struct recording_event event;
    struct recording_span span;
    struct recording_dump dump;
};

// Where the pass is, and what it remembers of earlier records.
struct pass {
    const struct recording *recording;
    uint32_t index;
    uint32_t terms, stack;
    uint32_t body_end;
    uint32_t span_first;
    uint64_t time_ns;
    uint64_t packed_end, unpacked_bytes;
};

static uint32_t count(const struct pass *pass, enum recording_section section)
{
    return pass->recording->count[section];
}

static enum recording_fault check_strs(const struct pass *pass, recording_str a, recording_str b,
                                       recording_str c)
{
    uint32_t size = count(pass, RECORDING_STRINGS);

    return a < size && b < size && c < size ? RECORDING_OK : RECORDING_FAULT_STRING;
}

static enum recording_fault check_variable(const struct pass *pass,
                                           const struct recording_variable *variable)
{
    struct recording_event event;

    if (check_strs(pass, variable->name, 0, 0))
        return RECORDING_FAULT_STRING;
    if (variable->event && (!recording_get_event(pass->recording, variable->event - 1, &event) ||
                            event.variable != pass->index + 1))
        return RECORDING_FAULT_REFERENCE;
    return RECORDING_OK;
}

static enum recording_fault check_buffer(const struct pass *pass,
                                         const struct recording_buffer *buffer)
{
    if (check_strs(pass, buffer->name, 0, 0))
        return RECORDING_FAULT_STRING;
    if (buffer->role < RECORDING_INPUT || buffer->role > RECORDING_SYNCED)
        return RECORDING_FAULT_UNKNOWN;
    return RECORDING_OK;
}

static enum recording_fault check_term(struct pass *pass, const struct recording_term *term)
{
    bool pushes = term->op == RECORDING_OP_CONSTANT || term->op == RECORDING_OP_VARIABLE;
    uint32_t takes = pushes ? 0 : term->op < RECORDING_OP_ADD ? 1 : 2;

    if (term->op > RECORDING_OP_EITHER || term->pad || (term->operand && !pushes))
        return RECORDING_FAULT_UNKNOWN;
    if (term->op == RECORDING_OP_VARIABLE && term->operand - 1 >= count(pass, RECORDING_VARIABLES))
        return RECORDING_FAULT_REFERENCE;
    if (pass->stack < takes)
        return RECORDING_FAULT_EXPRESSION;
    pass->stack -= takes;
    if (term->op == RECORDING_OP_END) {
        pass->terms = 0;
        return pass->stack ? RECORDING_FAULT_EXPRESSION : RECORDING_OK;
    }
    if (++pass->stack > RECORDING_STACK_MAX || ++pass->terms == RECORDING_TERMS_MAX ||
        pass->index + 1 == count(pass, RECORDING_TERMS))
        return RECORDING_FAULT_EXPRESSION;
    return RECORDING_OK;
}

static enum recording_fault check_constraint(const struct pass *pass,
                                             const struct recording_constraint *constraint)
{
    if (!recording_is_expression(pass->recording, constraint->expression) ||
        constraint->source > count(pass, RECORDING_SOURCES))
        return RECORDING_FAULT_REFERENCE;
    return RECORDING_OK;
}

static bool is_one_of(const struct recording_event *event, uint32_t kinds)
{
    return kinds >> event->kind & 1;
}

static bool event_is_known(const struct recording_event *event)
{
    uint8_t width = event->width;

    if (event->kind < RECORDING_READ || event->kind > RECORDING_MARK ||
        event->flags > RECORDING_ALL_FLAGS || event->pad || event->more_pad)
        return false;
    if (is_one_of(event, event->bank ? ACCESSES | COPIES : ACCESSES))
        return width == 1 || width == 2 || width == 4 || width == 8;
    return !width && !event->bank;
}

static bool link_is_sound(const struct pass *pass, const struct recording_event *event)
{
    if (is_one_of(event, COPIES))
        return event->link - 1 < count(pass, RECORDING_BUFFERS);
    if (is_one_of(event, KIND(PAGE_TABLE) | KIND(UPLOAD)))
        return event->link <= count(pass, RECORDING_DUMPS);
    return !event->link || is_one_of(event, KIND(POLL) | KIND(MARK));
}

static bool refs_are_sound(const struct pass *pass, const struct recording_event *event)
{
    const uint64_t operands[] = {event->address, event->value, event->extent};
    struct recording_variable variable;

    for (size_t i = 0; i < sizeof(operands) / sizeof(*operands); i++)
        if (event->flags & RECORDING_ADDRESS_IS_EXPRESSION << i &&
            !recording_is_expression(pass->recording, operands[i]))
            return false;
    if (event->constraint && !recording_is_expression(pass->recording, event->constraint))
        return false;
    if (event->source > count(pass, RECORDING_SOURCES) ||
        event->bank > count(pass, RECORDING_BANKS) || !link_is_sound(pass, event))
        return false;
    return !event->variable ||
           (is_one_of(event, INPUTS) &&
            recording_get_variable(pass->recording, event->variable - 1u, &variable) &&
            variable.event == pass->index + 1);
}

static bool event_is_in_range(const struct pass *pass, const struct recording_event *event)
{
    bool extent_is_fixed = !(event->flags & RECORDING_EXTENT_IS_EXPRESSION);
    struct recording_bank bank;
    struct recording_dump dump;

    if (!(event->flags & RECORDING_ADDRESS_IS_EXPRESSION) &&
        recording_get_bank(pass->recording, event->bank - 1u, &bank) &&
        (bank.size < event->width || event->address > bank.size - event->width))
        return false;
    if (event->kind == RECORDING_POLL)
        return event->link < count(pass, RECORDING_EVENTS) - pass->index;
    if (is_one_of(event, SCALARS))
        return !extent_is_fixed || event->extent <= sizeof(uint64_t);
    if (event->kind == RECORDING_UPLOAD)
        return extent_is_fixed && (!recording_get_dump(pass->recording, event->link - 1, &dump) ||
                                   event->extent == dump.size);
    return true;
}

static bool event_is_in_order(const struct pass *pass, const struct recording_event *event)
{
    bool in_body = pass->index < pass->body_end;
    struct recording_event next;

    if (event->time_ns < pass->time_ns || event->time_ns > RECORDING_TIME_MAX_NS)
        return false;
    if (!(event->flags & RECORDING_REPEAT))
        return !in_body || event->kind != RECORDING_POLL;
    return !in_body && event->kind == RECORDING_READ &&
           recording_get_event(pass->recording, pass->index + 1, &next) &&
           (next.flags & RECORDING_REPEAT || next.kind == RECORDING_POLL);
}

static enum recording_fault check_event(struct pass *pass, const struct recording_event *event)
{
    if (event->kind == RECORDING_MARK && check_strs(pass, event->link, 0, 0))
        return RECORDING_FAULT_STRING;
    if (!event_is_known(event))
        return RECORDING_FAULT_UNKNOWN;
    if (!refs_are_sound(pass, event))
        return RECORDING_FAULT_REFERENCE;
    if (!event_is_in_range(pass, event))
        return RECORDING_FAULT_RANGE;
    if (!event_is_in_order(pass, event))
        return RECORDING_FAULT_ORDER;
    pass->time_ns = event->time_ns;
    if (event->kind == RECORDING_POLL)
        pass->body_end = pass->index + 1 + event->link;
    return RECORDING_OK;
}

static enum recording_fault check_span(struct pass *pass, const struct recording_span *span)
{
    if (check_strs(pass, span->label, 0, 0))
        return RECORDING_FAULT_STRING;
    if (span->kind < RECORDING_JOB || span->kind > RECORDING_SPECULATION ||
        span->flags > RECORDING_UNFINISHED || span->pad)
        return RECORDING_FAULT_UNKNOWN;
    if (span->first > span->last || span->last >= count(pass, RECORDING_EVENTS))
        return RECORDING_FAULT_RANGE;
    if (span->first < pass->span_first)
        return RECORDING_FAULT_ORDER;
    pass->span_first = span->first;
    return RECORDING_OK;
}

static enum recording_fault check_dump(struct pass *pass, const struct recording_dump *dump)
{
    uint64_t end = (uint64_t)dump->offset + dump->packed_size;

    if (dump->codec > RECORDING_LZ4)
        return RECORDING_FAULT_UNKNOWN;
    pass->unpacked_bytes += dump->size;
    if (dump->offset < pass->packed_end || end > count(pass, RECORDING_PACKED) || !dump->size ||
        dump->size > RECORDING_DUMP_MAX_BYTES ||
        pass->unpacked_bytes > RECORDING_UNPACKED_MAX_BYTES ||
        (dump->codec == RECORDING_STORED && dump->packed_size != dump->size))
        return RECORDING_FAULT_RANGE;
    pass->packed_end = end;
    return RECORDING_OK;
}

static enum recording_fault check_record(struct pass *pass, enum recording_section section,
                                         const union record *record)
{
    switch (section) {
    case RECORDING_PROPERTIES:
        return check_strs(pass, record->property.key, record->property.value, 0);
    case RECORDING_BANKS:
        return check_strs(pass, record->bank.block, record->bank.device, 0);
    case RECORDING_SOURCES:
        return check_strs(pass, record->source.function, record->source.caller,
                          record->source.file);
    case RECORDING_VARIABLES:
        return check_variable(pass, &record->variable);
    case RECORDING_BUFFERS:
        return check_buffer(pass, &record->buffer);
    case RECORDING_TERMS:
        return check_term(pass, &record->term);
    case RECORDING_CONSTRAINTS:
        return check_constraint(pass, &record->constraint);
    case RECORDING_EVENTS:
        return check_event(pass, &record->event);
    case RECORDING_SPANS:
        return check_span(pass, &record->span);
    default:
        return check_dump(pass, &record->dump);
    }
}

enum recording_fault recording_check_records(const struct recording *recording, size_t *offset)
{
    const uint8_t *strings = recording->section[RECORDING_STRINGS];
    uint32_t string_bytes = recording->count[RECORDING_STRINGS];
    struct pass pass = {.recording = recording};
    union record record;

    *offset = (size_t)(strings - recording->bytes);
    if (!string_bytes || strings[0] || strings[string_bytes - 1])
        return RECORDING_FAULT_STRING;
    for (unsigned section = RECORDING_PROPERTIES; section <= RECORDING_DUMPS; section++) {
        *offset = (size_t)(recording->section[section] - recording->bytes);
        for (pass.index = 0; recording_get(recording, section, pass.index, &record); pass.index++) {
            enum recording_fault fault = check_record(&pass, section, &record);

            if (fault)
                return fault;
            *offset += recording_record_bytes[section];
        }
    }
    return RECORDING_OK;
}
