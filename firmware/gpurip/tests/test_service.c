// SPDX-License-Identifier: Apache-2.0
// The secure world's service, called by a Linux that keeps to no order and no bounds.
#include <assert.h>
#include <gpurip/service.h>
#include <secure/service.h>
#include <stdlib.h>
#include <string.h>

#include "specimen.h"

__asm__(".data; .global lab_key, lab_key_end, built_in, built_in_end\n"
        "lab_key: .zero 32; lab_key_end:\n"
        "built_in: .ascii \"junk\\0000000000004junk\"; built_in_end:\n"
        ".text");
extern uint8_t lab_key[RECORDING_KEY_BYTES];
extern const struct secure_service gpurip_service;

static uint8_t *bytes_of(const struct secure_param *param, size_t offset, size_t size)
{
    size_t capacity = param->window.capacity;

    return offset > capacity || size > capacity - offset ? NULL
                                                         : (uint8_t *)param->window.start + offset;
}

bool secure_copy_in(void *to, const struct secure_param *from, size_t offset, size_t size)
{
    return bytes_of(from, offset, size) && memcpy(to, bytes_of(from, offset, size), size);
}

bool secure_copy_out(const struct secure_param *to, size_t offset, const void *from, size_t size)
{
    return bytes_of(to, offset, size) && memcpy(bytes_of(to, offset, size), from, size);
}

// An enum run_status, or else a secure_result.
static uint32_t call(uint32_t command, uint32_t number, void *buffer, size_t size)
{
    static char lines[GPURIP_REPORT_MAX_BYTES];
    struct secure_param params[SECURE_PARAMS] = {
        {.kind = SECURE_VALUE_INOUT, .a = number},
        {.kind = SECURE_MEMORY_INOUT, .size = size, .window = {NULL, (size_t)buffer, size}},
        {.kind = SECURE_MEMORY_OUT,
         .size = sizeof(lines),
         .window = {NULL, (size_t)lines, sizeof(lines)}},
    };
    secure_result result = gpurip_service.invoke(NULL, command, params);

    return result == SECURE_OK ? params[0].a : result;
}

static void open_session(void)
{
    specimen_start();
    assert(gpurip_service.open(NULL, NULL) == SECURE_OK);
}

static void close_session(void)
{
    gpurip_service.close(NULL);
    assert(!fake.is_held && !fake.allocations);
}

static void do_nothing(void)
{
}

// Whether all went well. `meddle` runs between the calls.
static bool infer(void (*meddle)(void))
{
    struct gpurip_options options = {.cap_bytes = MAPPED_BYTES, .checkpoint_jobs = 1};
    uint32_t input[JOB_WORDS] = {1, 2, 3}, status = 0;
    uint64_t input_bytes = sizeof(input);
    struct output output, expected;
    size_t size;
    uint8_t *file = specimen_file(0, &size);

    status |= call(GPURIP_RESERVE, size, file, 0);
    meddle();
    status |= call(GPURIP_PUT_RECORDING, 100, file + 100, size - 100);
    meddle();
    status |= call(GPURIP_PUT_RECORDING, 0, file, 100);
    meddle();
    status |= call(GPURIP_LOAD, 0, &options, sizeof(options));
    meddle();
    status |= call(GPURIP_START, 0, &input_bytes, sizeof(input_bytes));
    meddle();
    status |= call(GPURIP_PUT_INPUT, 0, input, sizeof(input));
    for (int turn = 0; call(GPURIP_INFER, turn == 0, file, 0) == RUN_UNFINISHED; turn++)
        meddle();
    status |= call(GPURIP_GET_OUTPUT, 0, &output, sizeof(output));
    meddle();
    specimen_expect(input, &expected);
    return status == RUN_OK && !memcmp(&output, &expected, sizeof(output));
}

static void test_a_verified_recording_cannot_be_changed(void)
{
    uint8_t bytes[sizeof(struct output) + 1] = {0};

    open_session();
    assert(gpurip_service.open(NULL, NULL) == SECURE_ERROR_BUSY);
    assert(call(GPURIP_INFER, 0, bytes, 0) == SECURE_ERROR_BAD_STATE);
    assert(infer(do_nothing));
    assert(call(GPURIP_PUT_RECORDING, 0, bytes, 1) == SECURE_ERROR_BAD_STATE);
    assert(call(GPURIP_RESERVE, 1, bytes, 0) == SECURE_ERROR_BAD_STATE);
    assert(call(GPURIP_GET_OUTPUT, 0, bytes, sizeof(bytes)) == SECURE_ERROR_BAD_PARAMETERS);
    assert(call(GPURIP_GET_OUTPUT, UINT32_MAX, bytes, 2) == SECURE_ERROR_BAD_PARAMETERS);
    assert(call(GPURIP_END + 1, 0, bytes, 0) == SECURE_ERROR_NOT_SUPPORTED);
    close_session();
}

static void test_a_built_in_recording_is_verified_too(void)
{
    struct gpurip_options options = {0};
    uint64_t input_bytes = 32;

    open_session();
    assert(call(GPURIP_CHOOSE, 0, "jun", 3) == RUN_BAD_INPUT);
    assert(call(GPURIP_CHOOSE, 0, "junk", 4) == RUN_OK);
    assert(call(GPURIP_PUT_RECORDING, 0, "x", 1) == SECURE_ERROR_BAD_STATE);
    assert(call(GPURIP_LOAD, 0, &options, sizeof(options)) == RUN_BAD_INPUT);
    assert(call(GPURIP_START, 0, &input_bytes, sizeof(input_bytes)) == SECURE_ERROR_BAD_STATE);
    assert(!fake.acquisitions);
    close_session();
}

static void call_at_random(void)
{
    static const uint32_t numbers[] = {0, 1, 8, 16, 32, 64, 65, 792, 5000, UINT32_MAX};
    size_t size = numbers[rand() % 9];
    void *buffer = memset(malloc(size), rand() % 2 ? 0 : rand(), size);

    call(rand() % (GPURIP_END + 2), numbers[rand() % 10], buffer, size);
    free(buffer);
}

static void test_stray_calls_stay_in_bounds(void)
{
    unsigned reached_the_gpu = 0;

    for (int round = 0; round < 300; round++) {
        open_session();
        infer(call_at_random);
        reached_the_gpu += fake.jobs_started > 0;
        close_session();
    }
    assert(reached_the_gpu > 100);
}

int main(void)
{
    memcpy(lab_key, trusted_key(), sizeof(lab_key));
    srand(1);
    test_a_verified_recording_cannot_be_changed();
    test_a_built_in_recording_is_verified_too();
    test_stray_calls_stay_in_bounds();
    return 0;
}
