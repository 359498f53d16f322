// SPDX-License-Identifier: Apache-2.0
#include "messages.h"

static bool take_param(struct shared_table *shared, const struct message_param *given,
                       struct secure_param *param)
{
    param->kind = (enum secure_kind)given->attributes;
    switch (given->attributes) {
    case SECURE_NONE:
    case SECURE_VALUE_OUT:
        return true;
    case SECURE_VALUE_IN:
    case SECURE_VALUE_INOUT:
        param->a = (uint32_t)given->value.a;
        param->b = (uint32_t)given->value.b;
        return true;
    case SECURE_MEMORY_IN:
    case SECURE_MEMORY_OUT:
    case SECURE_MEMORY_INOUT:
        return shared_open_window(shared, given->memory.cookie, given->memory.start,
                                  given->memory.size, param);
    case ATTRIBUTE_PHYSICAL_IN:
    case ATTRIBUTE_PHYSICAL_OUT:
    case ATTRIBUTE_PHYSICAL_INOUT:
        // Linux sends a NULL buffer so, which becomes an empty one. No other address is taken.
        param->kind = SECURE_MEMORY_IN + (param->kind - ATTRIBUTE_PHYSICAL_IN);
        return !given->memory.start;
    default:
        return false;
    }
}

static void return_param(const struct secure_param *param, struct message_param *given)
{
    switch (given->attributes) {
    case SECURE_VALUE_OUT:
    case SECURE_VALUE_INOUT:
        given->value.a = param->a;
        given->value.b = param->b;
        break;
    case SECURE_MEMORY_OUT:
    case SECURE_MEMORY_INOUT:
    case ATTRIBUTE_PHYSICAL_OUT:
    case ATTRIBUTE_PHYSICAL_INOUT:
        given->memory.size = param->size;
        break;
    }
}

// Runs the service's `open` or `invoke`, with the message's parameters from `first` on.
static secure_result call_service(struct exchange *exchange, struct message *message,
                                  struct session *session, size_t first)
{
    const struct secure_service *service = session->service;
    struct secure_param params[SECURE_PARAMS] = {0};
    size_t count = message->header.param_count - first;
    secure_result result;

    if (count > SECURE_PARAMS)
        return SECURE_ERROR_BAD_PARAMETERS;
    for (size_t i = 0; i < count; i++)
        if (!take_param(&exchange->shared, &message->params[first + i], &params[i]))
            return SECURE_ERROR_BAD_PARAMETERS;
    if (message->header.command == MESSAGE_INVOKE)
        result = service->invoke(session->state, message->header.function, params);
    else
        result = service->open ? service->open(&session->state, params) : SECURE_OK;
    for (size_t i = 0; i < count; i++)
        return_param(&params[i], &message->params[first + i]);
    message->header.origin = ORIGIN_SERVICE;
    return result;
}

static secure_result open_session(struct exchange *exchange, struct message *message)
{
    const struct secure_service *service;
    struct session *session;
    secure_result result;

    for (size_t i = 0; i < MESSAGE_META_PARAMS; i++)
        if (message->params[i].attributes != (ATTRIBUTE_META | SECURE_VALUE_IN))
            return SECURE_ERROR_BAD_PARAMETERS;
    service = sessions_find_service(&exchange->sessions, message->params[0].uuid);
    if (!service)
        return SECURE_ERROR_ITEM_NOT_FOUND;
    session = sessions_add(&exchange->sessions, service);
    if (!session)
        return SECURE_ERROR_OUT_OF_MEMORY;
    result = call_service(exchange, message, session, MESSAGE_META_PARAMS);
    if (result != SECURE_OK)
        session->id = 0;
    message->header.session = session->id;
    return result;
}

static secure_result close_session(struct session *session)
{
    if (session->service->close)
        session->service->close(session->state);
    session->id = 0;
    return SECURE_OK;
}

static secure_result carry_out(struct exchange *exchange, struct message *message)
{
    struct session *session = sessions_find(&exchange->sessions, message->header.session);
    const struct message_param *first = message->params;

    switch (message->header.command) {
    case MESSAGE_OPEN_SESSION:
        return open_session(exchange, message);
    case MESSAGE_INVOKE:
        return session ? call_service(exchange, message, session, 0) : SECURE_ERROR_BAD_PARAMETERS;
    case MESSAGE_CLOSE_SESSION:
        return session ? close_session(session) : SECURE_ERROR_BAD_PARAMETERS;
    case MESSAGE_CANCEL: // It gets in only once the call has ended
        return SECURE_OK;
    case MESSAGE_REGISTER:
        if (first->attributes != (ATTRIBUTE_PHYSICAL_OUT | ATTRIBUTE_PAGE_LIST))
            return SECURE_ERROR_BAD_PARAMETERS;
        return shared_register(&exchange->shared, &exchange->ram, first->memory.cookie,
                               first->memory.start, first->memory.size);
    case MESSAGE_UNREGISTER:
        if (first->attributes != SECURE_MEMORY_IN)
            return SECURE_ERROR_BAD_PARAMETERS;
        return shared_unregister(&exchange->shared, first->memory.cookie);
    default:
        return SECURE_ERROR_NOT_SUPPORTED;
    }
}

uint32_t message_handle(struct exchange *exchange, uint64_t address)
{
    struct message message = {0}; // So a parameter that it lacks is SECURE_NONE
    size_t param_bytes;

    if (!normal_ram_read(&exchange->ram, &message.header, address, sizeof(message.header)))
        return SMC_BAD_ADDRESS;
    if (message.header.param_count > MESSAGE_MAX_PARAMS)
        return message_refuse(&exchange->ram, address, SECURE_ERROR_BAD_PARAMETERS);
    param_bytes = message.header.param_count * sizeof(struct message_param);
    if (!normal_ram_holds(&exchange->ram, address, sizeof(message.header) + param_bytes))
        return SMC_BAD_ADDRESS;
    normal_ram_read(&exchange->ram, message.params, address + sizeof(message.header), param_bytes);
    message.header.origin = ORIGIN_KERNEL;
    message.header.result = carry_out(exchange, &message);
    normal_ram_write(&exchange->ram, address, &message, sizeof(message.header) + param_bytes);
    return SMC_OK;
}

uint32_t message_refuse(const struct normal_ram *ram, uint64_t address, secure_result why)
{
    struct message_header header;

    if (!normal_ram_read(ram, &header, address, sizeof(header)))
        return SMC_BAD_ADDRESS;
    header.result = why;
    header.origin = ORIGIN_KERNEL;
    normal_ram_write(ram, address, &header, sizeof(header));
    return SMC_OK;
}
