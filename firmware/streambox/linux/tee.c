// SPDX-License-Identifier: Apache-2.0
#include "failure.h"
#include "planes.h"

#ifdef WITH_TEE

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tee_client_api.h>

// One shared buffer holds the question or its answer, and then events or a message.
#define BUFFER_AT sizeof(union sbt_talk)
#define SHARED_HEAP_BYTES (12 << 20)

_Static_assert(SBT_MOST_MESSAGE_BYTES <= SBT_MOST_BATCH_BYTES, "The shared buffer is too small");

static TEEC_Context context;
static TEEC_Session session;
static TEEC_SharedMemory shared = {
    .size = BUFFER_AT + SBT_MOST_BATCH_BYTES,
    .flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT,
};
static TEEC_SharedMemory heap = {.size = SHARED_HEAP_BYTES,
                                 .flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT};
// OP-TEE would let only one call in anyway.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *shared_at(size_t offset)
{
    return (uint8_t *)shared.buffer + offset;
}

static TEEC_Result ask(enum sbt_ta_command command, const void *question, size_t question_size,
                       void *answer, size_t answer_size, TEEC_RegisteredMemoryReference buffer)
{
    TEEC_Operation operation = {
        .paramTypes = TEEC_PARAM_TYPES(TEEC_MEMREF_PARTIAL_INOUT, TEEC_MEMREF_PARTIAL_INOUT,
                                       TEEC_NONE, TEEC_NONE),
        .params = {{.memref = {&shared, sizeof(union sbt_talk), 0}}, {.memref = buffer}},
    };

    memcpy(shared_at(0), question, question_size);

    TEEC_Result result = TEEC_InvokeCommand(&session, command, &operation, NULL);

    memcpy(answer, shared_at(0), answer_size);
    return result;
}

// ZeroMQ receives into memory from malloc. A batch that lies in this part of the heap need not be
// copied for OP-TEE to reach it. The heap never shrinks, so these stay its pages.
static TEEC_Result share_heap(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    heap.buffer = allocate(heap.size);

    TEEC_Result result = TEEC_RegisterSharedMemory(&context, &heap);

    free(heap.buffer);
    return result;
}

static TEEC_RegisteredMemoryReference place_events(const void *events, size_t size)
{
    uintptr_t offset = (uintptr_t)events - (uintptr_t)heap.buffer;

    if (offset < heap.size && size <= heap.size - offset)
        return (TEEC_RegisteredMemoryReference){&heap, size, offset};
    memcpy(shared_at(BUFFER_AT), events, size);
    return (TEEC_RegisteredMemoryReference){&shared, size, BUFFER_AT};
}

static void invoke(const struct sbt_request *request, struct sbt_reply *reply, void *buffer,
                   size_t size)
{
    TEEC_RegisteredMemoryReference place = {&shared, size, BUFFER_AT};

    pthread_mutex_lock(&lock);
    if (request->op == SBT_INGEST && size)
        place = place_events(buffer, size);

    TEEC_Result result =
        ask(SBT_TA_INVOKE, request, sizeof(*request), reply, sizeof(*reply), place);

    if (result != TEEC_SUCCESS)
        fail("A call into OP-TEE failed with %#x.", result);
    if (reply->message_bytes)
        memcpy(buffer, shared_at(BUFFER_AT), reply->message_bytes);
    pthread_mutex_unlock(&lock);
}

void tee_start(struct ports *ports, const struct sbt_settings *settings, struct sbt_hello *hello)
{
    TEEC_Result result = TEEC_InitializeContext(NULL, &context);

    if (!result)
        result = TEEC_OpenSession(&context, &session, &(TEEC_UUID)SBT_TA_UUID, TEEC_LOGIN_PUBLIC,
                                  NULL, NULL, NULL);
    if (!result)
        result = TEEC_AllocateSharedMemory(&context, &shared);
    if (!result)
        result = share_heap();
    // With the largest buffer, since OP-TEE has few page tables and it must still be able to map
    // it.
    if (!result)
        result = ask(SBT_TA_START, settings, sizeof(*settings), hello, sizeof(*hello),
                     (TEEC_RegisteredMemoryReference){&shared, SBT_MOST_BATCH_BYTES, BUFFER_AT});
    if (result == TEEC_ERROR_OUT_OF_MEMORY)
        refuse("OP-TEE has no %u KiB for the data plane.", settings->memory_bytes >> 10);
    if (result)
        fail("The data plane does not start in OP-TEE: error %#x.", result);
    ports->invoke = invoke;
}

#else

void tee_start(struct ports *ports, const struct sbt_settings *settings, struct sbt_hello *hello)
{
    (void)ports, (void)settings, (void)hello;
    refuse("This build cannot call OP-TEE. Use `--place native`.");
}

#endif
