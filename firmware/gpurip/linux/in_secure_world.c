// SPDX-License-Identifier: Apache-2.0
// The replayer in the secure world, through libteec. Linux takes a bus error if it touches a GPU
// that is claimed, so this holds /dev/gpurip for as long as the secure world may have the GPU.
#include <err.h>
#include <gpurip/service.h>
#include <string.h>
#include <tee_client_api.h>

#include "tool.h"

#define PIECE_BYTES (1u << 20)

static TEEC_Context context;
static TEEC_Session session;
static TEEC_SharedMemory piece = {.size = PIECE_BYTES, .flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT};
static TEEC_SharedMemory lines = {.size = GPURIP_REPORT_MAX_BYTES, .flags = TEEC_MEM_OUTPUT};
static struct {
    uint64_t input_bytes, output_bytes;
} sizes;
static uint32_t pause_us;
static bool has_gpu;

static void open_session(void)
{
    TEEC_Result result = TEEC_InitializeContext(NULL, &context);
    uint32_t origin;

    if (result == TEEC_SUCCESS)
        result = TEEC_OpenSession(&context, &session, &(TEEC_UUID)GPURIP_UUID, TEEC_LOGIN_PUBLIC,
                                  NULL, NULL, &origin);
    if (result == TEEC_ERROR_BUSY)
        errx(RUN_FAILED, "The secure world is replaying for another process.");
    if (result != TEEC_SUCCESS)
        errx(RUN_FAILED, "No secure replayer answers (%#x). Be root, on lab-gpurip.", result);
    if (TEEC_AllocateSharedMemory(&context, &piece) != TEEC_SUCCESS ||
        TEEC_AllocateSharedMemory(&context, &lines) != TEEC_SUCCESS)
        errx(RUN_FAILED, "No memory can be shared with the secure world.");
}

// The call's buffer is the first `size` bytes of `piece`.
static enum run_status call(enum gpurip_command command, uint32_t number, size_t size)
{
    TEEC_Operation operation = {
        .paramTypes = TEEC_PARAM_TYPES(TEEC_VALUE_INOUT, TEEC_MEMREF_PARTIAL_INOUT,
                                       TEEC_MEMREF_PARTIAL_OUTPUT, TEEC_NONE),
        .params = {{.value = {.a = number}},
                   {.memref = {.parent = &piece, .size = size}},
                   {.memref = {.parent = &lines, .size = lines.size}}},
    };
    uint32_t origin;
    TEEC_Result result = TEEC_InvokeCommand(&session, command, &operation, &origin);

    if (result != TEEC_SUCCESS)
        errx(RUN_FAILED, "The secure world failed call %u with %#x.", command, result);
    for (size_t i = 0; i < operation.params[2].memref.size; i++)
        port_put(((const char *)lines.buffer)[i]);
    has_gpu = operation.params[0].value.b;
    return operation.params[0].value.a;
}

static enum run_status call_with(enum gpurip_command command, uint32_t number, const void *bytes,
                                 size_t size)
{
    memcpy(piece.buffer, bytes, size);
    return call(command, number, size);
}

static size_t piece_at(uint64_t offset, uint64_t whole_bytes)
{
    return whole_bytes - offset < PIECE_BYTES ? whole_bytes - offset : PIECE_BYTES;
}

static enum run_status send_recording(const char *path)
{
    uint64_t size;
    FILE *file = open_recording(path, &size);
    enum run_status status;

    open_session();
    status = call(GPURIP_RESERVE, size, 0);
    for (uint64_t offset = 0; status == RUN_OK && offset < size; offset += PIECE_BYTES) {
        read_exactly(file, path, piece.buffer, piece_at(offset, size));
        status = call(GPURIP_PUT_RECORDING, offset, piece_at(offset, size));
    }
    fclose(file);
    return status;
}

static enum run_status choose_recording(const char *name)
{
    open_session();
    return call_with(GPURIP_CHOOSE, 0, name, strnlen(name, GPURIP_NAME_MAX_BYTES));
}

static enum run_status load(const struct request *request, uint64_t *input_bytes,
                            uint64_t *output_bytes)
{
    enum run_status status = request->is_built_in ? choose_recording(request->recording)
                                                  : send_recording(request->recording);
    struct gpurip_options options = request->options;

    pause_us = options.pause_us;
    options.pause_us = 0;
    if (status == RUN_OK)
        status = call_with(GPURIP_LOAD, 0, &options, sizeof(options));
    if (status != RUN_OK)
        return status;
    call(GPURIP_SIZES, 0, sizeof(sizes));
    memcpy(&sizes, piece.buffer, sizeof(sizes));
    *input_bytes = sizes.input_bytes;
    *output_bytes = sizes.output_bytes;
    return RUN_OK;
}

static void list_registers(void)
{
    call(GPURIP_LIST, 0, 0);
}

static enum run_status start(uint64_t all_input_bytes)
{
    const char *trouble = device_open();

    return trouble ? run_fail_without_gpu(trouble)
                   : call_with(GPURIP_START, 0, &all_input_bytes, sizeof(all_input_bytes));
}

static enum run_status give_way(void)
{
    uint64_t resume_us = port_now_us() + pause_us;
    const char *trouble;

    device_close();
    while (port_now_us() < resume_us) {
        port_sleep(resume_us);
        port_take_preemption();
    }
    trouble = device_open();
    return trouble ? run_fail_without_gpu(trouble) : RUN_UNFINISHED;
}

static enum run_status infer(const uint8_t *input, uint8_t *output)
{
    enum run_status status;

    for (uint64_t offset = 0; offset < sizes.input_bytes; offset += PIECE_BYTES)
        call_with(GPURIP_PUT_INPUT, offset, input + offset, piece_at(offset, sizes.input_bytes));
    do {
        status = call(GPURIP_INFER, has_gpu && port_take_preemption(), 0);
        if (status == RUN_UNFINISHED && !has_gpu)
            status = give_way();
    } while (status == RUN_UNFINISHED);
    for (uint64_t offset = 0; status == RUN_OK && offset < sizes.output_bytes;
         offset += PIECE_BYTES) {
        call(GPURIP_GET_OUTPUT, offset, piece_at(offset, sizes.output_bytes));
        memcpy(output + offset, piece.buffer, piece_at(offset, sizes.output_bytes));
    }
    return status;
}

static void end(void)
{
    call(GPURIP_END, 0, 0);
    TEEC_CloseSession(&session);
    device_close();
}

const struct place in_secure_world = {load, list_registers, start, infer, end};
