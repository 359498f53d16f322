// SPDX-License-Identifier: Apache-2.0
#include "recording.h"

static uint64_t combine(uint32_t op, uint64_t a, uint64_t b)
{
    switch (op) {
    case RECORDING_OP_ADD:
        return a + b;
    case RECORDING_OP_SUBTRACT:
        return a - b;
    case RECORDING_OP_MULTIPLY:
        return a * b;
    case RECORDING_OP_DIVIDE:
        return a / b;
    case RECORDING_OP_REMAINDER:
        return a % b;
    case RECORDING_OP_AND:
        return a & b;
    case RECORDING_OP_OR:
        return a | b;
    case RECORDING_OP_XOR:
        return a ^ b;
    case RECORDING_OP_SHIFT_LEFT:
        return b < 64 ? a << b : 0;
    case RECORDING_OP_SHIFT_RIGHT:
        return b < 64 ? a >> b : 0;
    case RECORDING_OP_EQUAL:
        return a == b;
    case RECORDING_OP_NOT_EQUAL:
        return a != b;
    case RECORDING_OP_LESS:
        return a < b;
    case RECORDING_OP_AT_MOST:
        return a <= b;
    case RECORDING_OP_GREATER:
        return a > b;
    case RECORDING_OP_AT_LEAST:
        return a >= b;
    case RECORDING_OP_BOTH:
        return a && b;
    default:
        return a || b;
    }
}

bool recording_evaluate(const struct recording *recording, uint64_t ref, const uint64_t *values,
                        uint64_t *result)
{
    uint64_t stack[RECORDING_STACK_MAX];
    uint64_t *top = stack; // the first free place. Opening proved that it stays within the stack
    struct recording_term term;

    if (!recording_is_expression(recording, ref))
        return false;
    for (uint32_t index = (uint32_t)ref - 1; recording_get_term(recording, index, &term); index++) {
        switch (term.op) {
        case RECORDING_OP_END:
            *result = top[-1];
            return true;
        case RECORDING_OP_CONSTANT:
            *top++ = term.operand;
            break;
        case RECORDING_OP_VARIABLE:
            *top++ = values[term.operand - 1];
            break;
        case RECORDING_OP_INVERT:
            top[-1] = ~top[-1];
            break;
        case RECORDING_OP_NOT:
            top[-1] = !top[-1];
            break;
        default:
            top--;
            if (!*top && (term.op == RECORDING_OP_DIVIDE || term.op == RECORDING_OP_REMAINDER))
                return false;
            top[-1] = combine(term.op, top[-1], *top);
        }
    }
    return false;
}

bool recording_resolve(const struct recording *recording, struct recording_event *event,
                       const uint64_t *values)
{
    uint64_t *const operands[] = {&event->address, &event->value, &event->extent};

    for (size_t i = 0; i < sizeof(operands) / sizeof(*operands); i++) {
        unsigned flag = RECORDING_ADDRESS_IS_EXPRESSION << i;

        if (event->flags & flag &&
            !recording_evaluate(recording, *operands[i], values, operands[i]))
            return false;
        event->flags &= ~flag;
    }
    return true;
}
