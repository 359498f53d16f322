// SPDX-License-Identifier: Apache-2.0
// secure-selftest CASE [ARGUMENT...] calls the self-test service through libteec. It exits with 1
// at the first check that fails, and prints what only its caller can judge.
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <tee_client_api.h>
#include <time.h>
#include <unistd.h>

#include "check.h"
#include "selftest.h"

#define MIB (1 << 20)
#define PAGE 4096
#define MAX_CORES 8
#define MAX_SESSIONS 64
#define KINDS(first, second, third) TEEC_PARAM_TYPES(first, second, third, TEEC_NONE)
#define TEMPORARY(memory, bytes)                                                                   \
    {                                                                                              \
        .tmpref = { memory, bytes }                                                                \
    }

static const TEEC_UUID uuid = SELFTEST_UUID;
static TEEC_Context context;
static TEEC_Session session;
static _Thread_local uint32_t origin;
static char **arguments;

static TEEC_Result open_with(TEEC_Session *opened, TEEC_Value *value)
{
    TEEC_Operation call = {.paramTypes = TEEC_VALUE_INOUT, .params = {{.value = *value}}};
    TEEC_Result result =
        TEEC_OpenSession(&context, opened, &uuid, TEEC_LOGIN_PUBLIC, NULL, &call, &origin);

    *value = call.params[0].value;
    return result;
}

static TEEC_Result invoke(uint32_t command, TEEC_Operation *call)
{
    return TEEC_InvokeCommand(&session, command, call, &origin);
}

static TEEC_Value ask(TEEC_Session *asked, uint32_t command, uint32_t a)
{
    TEEC_Operation call = {.paramTypes = TEEC_VALUE_INOUT, .params = {{.value = {a, 0}}}};

    CHECK(TEEC_InvokeCommand(asked, command, &call, &origin) == TEEC_SUCCESS);
    return call.params[0].value;
}

static double now_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

// Random bytes. Each page is first touched out of order, so that they lie scattered in RAM.
static uint8_t *scattered(size_t size)
{
    size_t pages = size / PAGE + 2;
    uint8_t *memory =
        mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    static uint32_t state = 1;

    CHECK(memory != MAP_FAILED);
    for (size_t i = 0; i < pages; i++)
        memory[i * 101 % pages * PAGE] = 1;
    for (size_t i = 0; i < pages * PAGE; i++)
        memory[i] = (state = state * 1664525 + 1013904223) >> 24;
    return memory;
}

static void sessions(void)
{
    TEEC_Session others[MAX_SESSIONS];
    TEEC_UUID unknown = uuid;
    TEEC_Value value = {0, TEEC_ERROR_ACCESS_DENIED};

    unknown.clockSeqAndNode[7] ^= 1;
    CHECK(TEEC_OpenSession(&context, others, &unknown, TEEC_LOGIN_PUBLIC, NULL, NULL, &origin) ==
          TEEC_ERROR_ITEM_NOT_FOUND);
    CHECK(origin == TEEC_ORIGIN_TEE);
    CHECK(open_with(others, &value) == TEEC_ERROR_ACCESS_DENIED);
    CHECK(origin == TEEC_ORIGIN_TRUSTED_APP);
    if (!fork()) { // It ends without closing
        CHECK(TEEC_InitializeContext(NULL, &context) == TEEC_SUCCESS);
        exit(open_with(others, &(TEEC_Value){0}) != TEEC_SUCCESS);
    }
    CHECK(wait(&(int){0}) > 0);
    for (uint32_t i = 1; i < MAX_SESSIONS; i++) {
        value = (TEEC_Value){100 * i, 0};
        CHECK(open_with(&others[i], &value) == TEEC_SUCCESS && value.a == i);
    }
    CHECK(open_with(others, &(TEEC_Value){0}) == TEEC_ERROR_OUT_OF_MEMORY);
    for (uint32_t i = 1; i < MAX_SESSIONS; i++) {
        CHECK(ask(&others[i], SELFTEST_COUNT, 0).a == 100 * i + 1);
        TEEC_CloseSession(&others[i]);
    }
    value = (TEEC_Value){0};
    CHECK(open_with(others, &value) == TEEC_SUCCESS && value.a == 1);
}

static void values(void)
{
    TEEC_Operation call = {
        .paramTypes = KINDS(TEEC_VALUE_INPUT, TEEC_VALUE_OUTPUT, TEEC_VALUE_INOUT),
        .params = {{.value = {0xf0000000, 7}}, {.value = {1, 1}}, {.value = {3, 4}}}};

    CHECK(invoke(SELFTEST_VALUES, &call) == TEEC_SUCCESS);
    CHECK(call.params[1].value.a == 0xf0000007 && call.params[1].value.b == 0xeffffff9);
    CHECK(call.params[2].value.a == 4 && call.params[2].value.b == 3);
    CHECK(invoke(SELFTEST_VALUES, NULL) == TEEC_ERROR_BAD_PARAMETERS);
    CHECK(invoke(1000, NULL) == TEEC_ERROR_NOT_SUPPORTED && origin == TEEC_ORIGIN_TRUSTED_APP);
}

static void check_reverse(TEEC_Operation *call, const uint8_t *in, const uint8_t *out,
                          uint8_t *both, size_t size)
{
    memcpy(both, in, size);
    CHECK(invoke(SELFTEST_REVERSE, call) == TEEC_SUCCESS);
    for (size_t i = 0; i < size; i++)
        CHECK(out[i] == in[size - 1 - i] && both[i] == (uint8_t)(in[i] + 1));
}

static void temporary(void)
{
    uint8_t *in = scattered(MIB), *out = scattered(MIB), *both = scattered(MIB);
    TEEC_Operation call = {.paramTypes = KINDS(TEEC_MEMREF_TEMP_INPUT, TEEC_MEMREF_TEMP_OUTPUT,
                                               TEEC_MEMREF_TEMP_INOUT)};
    const size_t sizes[] = {0, 1, 63, 4097, MIB};

    for (size_t i = 0; i < sizeof(sizes) / sizeof(*sizes); i++) {
        call.params[0].tmpref = (TEEC_TempMemoryReference){in + 5, sizes[i]};
        call.params[1].tmpref = (TEEC_TempMemoryReference){out, MIB};
        call.params[2].tmpref = (TEEC_TempMemoryReference){both + 4095, sizes[i]};
        check_reverse(&call, in + 5, out, both + 4095, sizes[i]);
        CHECK(call.params[1].tmpref.size == sizes[i]);
    }
    call.params[1].tmpref.size = MIB - 1;
    CHECK(invoke(SELFTEST_REVERSE, &call) == TEEC_ERROR_SHORT_BUFFER);
    CHECK(call.params[1].tmpref.size == MIB);
    call.params[1].tmpref = (TEEC_TempMemoryReference){NULL, 0};
    CHECK(invoke(SELFTEST_REVERSE, &call) == TEEC_ERROR_SHORT_BUFFER);
    CHECK(call.params[1].tmpref.size == MIB);
}

static void shared(void)
{
    const uint32_t either_way = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT;
    TEEC_SharedMemory in = {.buffer = scattered(MIB) + 77, .size = MIB, .flags = TEEC_MEM_INPUT};
    TEEC_SharedMemory out = {.size = MIB, .flags = TEEC_MEM_OUTPUT};
    TEEC_SharedMemory both = {.buffer = scattered(MIB) + 4000, .size = MIB, .flags = either_way};
    TEEC_SharedMemory large = {.size = MIB + 1, .flags = either_way};
    TEEC_Operation call = {
        .paramTypes = KINDS(TEEC_MEMREF_WHOLE, TEEC_MEMREF_WHOLE, TEEC_MEMREF_WHOLE),
        .params = {{.memref = {&in, 0, 0}}, {.memref = {&out, 0, 0}}, {.memref = {&both, 0, 0}}}};
    uint8_t *window;

    CHECK(TEEC_RegisterSharedMemory(&context, &in) == TEEC_SUCCESS);
    CHECK(TEEC_AllocateSharedMemory(&context, &out) == TEEC_SUCCESS);
    CHECK(TEEC_RegisterSharedMemory(&context, &both) == TEEC_SUCCESS);
    CHECK(TEEC_AllocateSharedMemory(&context, &large) != TEEC_SUCCESS);
    check_reverse(&call, in.buffer, out.buffer, both.buffer, MIB);

    call.paramTypes =
        KINDS(TEEC_MEMREF_PARTIAL_INPUT, TEEC_MEMREF_PARTIAL_OUTPUT, TEEC_MEMREF_PARTIAL_INOUT);
    for (size_t i = 0; i < 3; i++) {
        call.params[i].memref.offset = 5000 * (i + 1);
        call.params[i].memref.size = 9000;
    }
    window = (uint8_t *)memset(out.buffer, 0xa5, MIB) + 10000;
    check_reverse(&call, (uint8_t *)in.buffer + 5000, window, (uint8_t *)both.buffer + 15000, 9000);
    CHECK(window[-1] == 0xa5 && window[9000] == 0xa5);
}

static void pin_to(uintptr_t core)
{
    cpu_set_t only;

    CPU_ZERO(&only);
    CPU_SET(core, &only);
    CHECK(!sched_setaffinity(0, sizeof(only), &only));
}

static void *call_from(void *core)
{
    pin_to((uintptr_t)core);
    for (int i = 0; i < 100; i++) {
        CHECK(ask(&session, SELFTEST_COUNT, 0).b == (uintptr_t)core);
        CHECK(ask(&session, SELFTEST_DELAY, 500).a >= 500);
    }
    return NULL;
}

// Were two calls ever inside at once, their delays could end sooner than their sum.
static void cores(void)
{
    uintptr_t count = (uintptr_t)sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t threads[MAX_CORES];
    double start_us = now_us();

    for (uintptr_t core = 0; core < count; core++)
        CHECK(!pthread_create(&threads[core], NULL, call_from, (void *)core));
    for (uintptr_t core = 0; core < count; core++)
        pthread_join(threads[core], NULL);
    CHECK(ask(&session, SELFTEST_COUNT, 0).a == 100 * count + 1);
    CHECK(now_us() - start_us >= count * 100 * 500);
    printf("%zu\n", (size_t)count);
}

// Prints the answer's two values, and the microseconds that Linux saw pass.
static void asked(uint32_t command)
{
    double start_us = now_us();
    TEEC_Value value = ask(&session, command, arguments[0] ? (uint32_t)atol(arguments[0]) : 0);

    printf("%u %u %.0f\n", value.a, value.b, now_us() - start_us);
}

static void dma(void)
{
    uint8_t *in = scattered(MIB), *out = scattered(MIB);
    TEEC_Operation call = {.paramTypes = KINDS(TEEC_MEMREF_TEMP_INPUT, TEEC_MEMREF_TEMP_OUTPUT, 0),
                           .params = {TEMPORARY(in, MIB), TEMPORARY(out, MIB)}};

    CHECK(invoke(SELFTEST_DMA, &call) == TEEC_SUCCESS && !memcmp(in, out, MIB));
}

// Prints the buffer in hexadecimal, and the two values after it.
static void fetched(uint32_t command)
{
    uint8_t bytes[100];
    TEEC_Operation call = {.paramTypes = KINDS(TEEC_MEMREF_TEMP_OUTPUT, TEEC_VALUE_OUTPUT, 0),
                           .params = {TEMPORARY(bytes, sizeof(bytes))}};

    CHECK(invoke(command, &call) == TEEC_SUCCESS);
    for (size_t i = 0; i < call.params[0].tmpref.size; i++)
        printf("%02x", bytes[i]);
    printf(" %u %u\n", call.params[1].value.a, call.params[1].value.b);
}

// The key, signature and message are in hexadecimal.
static void verify(void)
{
    TEEC_Operation call = {.paramTypes = KINDS(TEEC_MEMREF_TEMP_INPUT, TEEC_MEMREF_TEMP_INPUT,
                                               TEEC_MEMREF_TEMP_INPUT)};

    for (size_t i = 0; i < 3; i++) {
        size_t size = 0;

        CHECK(arguments[i]);
        while (sscanf(arguments[i] + 2 * size, "%2hhx", (uint8_t *)arguments[i] + size) == 1)
            size++;
        call.params[i].tmpref = (TEEC_TempMemoryReference){arguments[i], size};
    }
    printf("%x\n", invoke(SELFTEST_VERIFY, &call));
}

static void fault(void)
{
    TEEC_Operation call = {.paramTypes = TEEC_VALUE_INPUT};

    CHECK(arguments[0]);
    call.params[0].value.a = (uint32_t)atol(arguments[0]);
    CHECK(invoke(SELFTEST_FAULT, &call) == TEEC_ERROR_TARGET_DEAD && origin == TEEC_ORIGIN_TEE);
    CHECK(invoke(SELFTEST_COUNT, NULL) == TEEC_ERROR_TARGET_DEAD);
    CHECK(open_with(&session, &(TEEC_Value){0}) == TEEC_ERROR_TARGET_DEAD);
}

// Prints the mean microseconds of a call that does nothing.
static void speed(void)
{
    double start_us = now_us();

    for (int i = 0; i < 2000; i++)
        ask(&session, SELFTEST_COUNT, 0);
    printf("%.1f\n", (now_us() - start_us) / 2000);
}

static const struct {
    const char *name;
    void (*run)(void);
    void (*run_command)(uint32_t);
    uint32_t command;
} cases[] = {
    {"sessions", .run = sessions},
    {"values", .run = values},
    {"temporary", .run = temporary},
    {"shared", .run = shared},
    {"cores", .run = cores},
    {"dma", .run = dma},
    {"verify", .run = verify},
    {"fault", .run = fault},
    {"speed", .run = speed},
    {"exhaust", NULL, asked, SELFTEST_EXHAUST},
    {"delay", NULL, asked, SELFTEST_DELAY},
    {"alarm", NULL, asked, SELFTEST_ALARM},
    {"access", NULL, asked, SELFTEST_ACCESS},
    {"random", NULL, fetched, SELFTEST_RANDOM},
    {"motto", NULL, fetched, SELFTEST_MOTTO},
};

int main(int count, char **words)
{
    const size_t case_count = sizeof(cases) / sizeof(*cases);

    for (size_t i = 0; count > 1 && i < case_count; i++) {
        if (strcmp(words[1], cases[i].name))
            continue;
        arguments = words + 2;
        CHECK(TEEC_InitializeContext(NULL, &context) == TEEC_SUCCESS);
        CHECK(open_with(&session, &(TEEC_Value){0}) == TEEC_SUCCESS);
        cases[i].run ? cases[i].run() : cases[i].run_command(cases[i].command);
        return 0;
    }
    fputs("Give one of:", stderr);
    for (size_t i = 0; i < case_count; i++)
        fprintf(stderr, " %s", cases[i].name);
    fputs("\n", stderr);
    return 2;
}
