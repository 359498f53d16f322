// SPDX-License-Identifier: Apache-2.0
// The calls of gpurip/service.h. Linux may make them in any order, so each checks the stage.
#include <gpurip/service.h>
#include <secure/payload.h>
#include <secure/service.h>
#include <string.h>

#include "report.h"
#include "run.h"

#define SIZE_DIGITS 10

SECURE_DATA(lab_key);
// For each: its name, a NUL, its size in SIZE_DIGITS decimal digits, and its bytes.
SECURE_DATA(built_in);

enum stage { OPENED, RECEIVING, CHOSEN, LOADED, BETWEEN_INFERENCES, INFERRING, STOPPED };

static struct session {
    enum stage stage;
    uint64_t opened_us;
    const uint8_t *recording;
    size_t recording_bytes;
    uint8_t *received, *input, *output;
    struct run run;
    size_t report_bytes;
    char report[GPURIP_REPORT_MAX_BYTES];
} * session;

// One call's parameters, and whether the caller has got them wrong.
struct call {
    uint32_t number;
    struct secure_param *buffer;
    bool is_bad;
};

void port_put(char character)
{
    if (session->report_bytes < sizeof(session->report))
        session->report[session->report_bytes++] = character;
}

static bool require(struct call *call, bool condition)
{
    call->is_bad |= !condition;
    return condition;
}

static bool take(struct call *call, void *to, size_t size)
{
    return require(call, call->buffer->size == size && secure_copy_in(to, call->buffer, 0, size));
}

static bool piece_fits(struct call *call, size_t whole_bytes)
{
    return require(call,
                   call->number <= whole_bytes && call->buffer->size <= whole_bytes - call->number);
}

static enum run_status put_piece(struct call *call, uint8_t *whole, size_t whole_bytes)
{
    if (piece_fits(call, whole_bytes))
        take(call, whole + call->number, call->buffer->size);
    return RUN_OK;
}

static enum run_status refuse_for_room(uint64_t size)
{
    return run_refuse("memory", "The secure world has no room for %lu bytes.", size, 0);
}

static enum run_status reserve(struct call *call)
{
    if (call->number > GPURIP_RECORDING_MAX_BYTES ||
        !(session->received = port_alloc(call->number)))
        return refuse_for_room(call->number);
    session->recording = session->received;
    session->recording_bytes = call->number;
    session->stage = RECEIVING;
    return RUN_OK;
}

static enum run_status put_recording(struct call *call)
{
    return put_piece(call, session->received, session->recording_bytes);
}

static enum run_status choose(struct call *call)
{
    char wanted[GPURIP_NAME_MAX_BYTES + 1] = {0};

    if (!require(call, call->buffer->size < sizeof(wanted)) ||
        !take(call, wanted, call->buffer->size))
        return RUN_OK;
    for (const uint8_t *next = built_in; next < built_in_end;) {
        const char *name = (const char *)next;
        size_t size = 0;

        next += strlen(name) + 1;
        for (int digit = 0; digit < SIZE_DIGITS; digit++)
            size = size * 10 + (*next++ - '0');
        if (!strcmp(name, wanted)) {
            session->recording = next;
            session->recording_bytes = size;
            session->stage = CHOSEN;
            return RUN_OK;
        }
        next += size;
    }
    return run_refuse("options", "No recording of that name is built into this image.", 0, 0);
}

static enum run_status load(struct call *call)
{
    const uint8_t *key = lab_key_end - lab_key == RECORDING_KEY_BYTES ? lab_key : NULL;
    struct gpurip_options options;
    enum run_status status;

    if (!take(call, &options, sizeof(options)))
        return RUN_OK;
    status = run_load(&session->run, session->recording, session->recording_bytes, key, &options,
                      session->opened_us);
    session->stage = status == RUN_OK ? LOADED : STOPPED;
    return status;
}

static enum run_status list(struct call *call)
{
    (void)call;
    report_registers(&session->run.replayer.verified);
    return RUN_OK;
}

static enum run_status tell_sizes(struct call *call)
{
    const struct verified *verified = &session->run.replayer.verified;
    uint64_t sizes[] = {verified->input_bytes, verified->output_bytes};

    require(call, secure_copy_out(call->buffer, 0, sizes, sizeof(sizes)));
    return RUN_OK;
}

static enum run_status start(struct call *call)
{
    const struct verified *verified = &session->run.replayer.verified;
    enum run_status status;
    uint64_t input_bytes;

    if (!take(call, &input_bytes, sizeof(input_bytes)))
        return RUN_OK;
    session->input = port_alloc(verified->input_bytes);
    session->output = port_alloc(verified->output_bytes);
    status = session->input && session->output
                 ? run_start(&session->run, input_bytes)
                 : refuse_for_room(verified->input_bytes + verified->output_bytes);
    session->stage = status == RUN_OK ? BETWEEN_INFERENCES : STOPPED;
    return status;
}

static enum run_status put_input(struct call *call)
{
    return put_piece(call, session->input, session->run.replayer.verified.input_bytes);
}

static enum run_status infer(struct call *call)
{
    enum run_status status;

    if (session->stage == BETWEEN_INFERENCES)
        run_begin(&session->run, session->input, session->output);
    if (call->number)
        port_preempt_at(0);
    status = run_go_on(&session->run);
    session->stage = status == RUN_UNFINISHED ? INFERRING
                     : status == RUN_OK       ? BETWEEN_INFERENCES
                                              : STOPPED;
    return status;
}

static enum run_status get_output(struct call *call)
{
    if (piece_fits(call, session->run.replayer.verified.output_bytes))
        require(call, secure_copy_out(call->buffer, 0, session->output + call->number,
                                      call->buffer->size));
    return RUN_OK;
}

static enum run_status end(struct call *call)
{
    (void)call;
    run_end(&session->run);
    session->stage = STOPPED;
    return RUN_OK;
}

static const struct {
    enum run_status (*serve)(struct call *call);
    enum stage first, last;
} commands[] = {
    [GPURIP_RESERVE] = {reserve, OPENED, OPENED},
    [GPURIP_PUT_RECORDING] = {put_recording, RECEIVING, RECEIVING},
    [GPURIP_CHOOSE] = {choose, OPENED, OPENED},
    [GPURIP_LOAD] = {load, RECEIVING, CHOSEN},
    [GPURIP_LIST] = {list, LOADED, LOADED},
    [GPURIP_SIZES] = {tell_sizes, LOADED, LOADED},
    [GPURIP_START] = {start, LOADED, LOADED},
    [GPURIP_PUT_INPUT] = {put_input, BETWEEN_INFERENCES, BETWEEN_INFERENCES},
    [GPURIP_INFER] = {infer, BETWEEN_INFERENCES, INFERRING},
    [GPURIP_GET_OUTPUT] = {get_output, BETWEEN_INFERENCES, BETWEEN_INFERENCES},
    [GPURIP_END] = {end, OPENED, STOPPED},
};

static secure_result invoke(void *unused, uint32_t command,
                            struct secure_param params[SECURE_PARAMS])
{
    struct call call = {.number = params[0].a, .buffer = &params[1]};

    (void)unused;
    if (!secure_params_are(params, SECURE_VALUE_INOUT, SECURE_MEMORY_INOUT, SECURE_MEMORY_OUT,
                           SECURE_NONE) ||
        params[2].size < sizeof(session->report))
        return SECURE_ERROR_BAD_PARAMETERS;
    if (command >= sizeof(commands) / sizeof(*commands))
        return SECURE_ERROR_NOT_SUPPORTED;
    if (session->stage < commands[command].first || session->stage > commands[command].last)
        return SECURE_ERROR_BAD_STATE;
    session->report_bytes = 0;
    params[0].a = commands[command].serve(&call);
    params[0].b = session->run.replayer.has_gpu;
    require(&call, secure_copy_out(&params[2], 0, session->report, session->report_bytes));
    params[2].size = session->report_bytes;
    return call.is_bad ? SECURE_ERROR_BAD_PARAMETERS : SECURE_OK;
}

static secure_result open_session(void **unused, struct secure_param params[SECURE_PARAMS])
{
    uint64_t opened_us = port_now_us();

    (void)unused, (void)params;
    if (session)
        return SECURE_ERROR_BUSY;
    session = port_alloc(sizeof(*session));
    if (!session)
        return SECURE_ERROR_OUT_OF_MEMORY;
    memset(session, 0, sizeof(*session));
    session->opened_us = opened_us;
    return SECURE_OK;
}

static void close_session(void *unused)
{
    (void)unused;
    replayer_cleanup(&session->run.replayer);
    port_free(session->received);
    port_free(session->input);
    port_free(session->output);
    port_free(session);
    session = NULL;
}

SECURE_SERVICE(gpurip, .uuid = GPURIP_UUID, .open = open_session, .invoke = invoke,
               .close = close_session);
