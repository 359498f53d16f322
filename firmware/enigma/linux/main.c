// SPDX-License-Identifier: Apache-2.0
// The service: it makes the secure world's file calls, round by round, and logs all that it sees.
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <tee_client_api.h>
#include <time.h>
#include <unistd.h>

#include "cheats.h"
#include "mounts.h"

#define THREADS 2
#define MOST_SCRIPT_BYTES (1 << 20)
#define DRAIN_EVERY_ROUNDS 64

static const char usage[] = "usage: enigma ext4|f2fs SCRIPT SOUGHT REPORT LOG [CHEAT SPARED]\n"
                            "Has the secure world play the script. SOUGHT is a file of 16 bytes to "
                            "look for in what it says.";

static TEEC_Context context;
static TEEC_Session session;
static TEEC_SharedMemory talk = {.size = MOST_SCRIPT_BYTES,
                                 .flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT};
// The baseline's bytes.
static TEEC_SharedMemory written = {.size = ENIGMA_CALL_BYTES,
                                    .flags = TEEC_MEM_INPUT | TEEC_MEM_OUTPUT};
static TEEC_SharedMemory was_read = {.size = ENIGMA_CALL_BYTES, .flags = TEEC_MEM_INPUT};
static struct enigma_round *calls;
static uint8_t sought[ENIGMA_SOUGHT_BYTES];
static uint32_t round_number;
static FILE *log_file;
static pthread_barrier_t barrier;
static atomic_uint next_call;

static uint64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ull + now.tv_nsec;
}

static void note(struct enigma_sighting seen)
{
    seen.round = round_number;
    fwrite(&seen, sizeof(seen), 1, log_file);
}

static uint32_t since_ns(uint64_t start_ns)
{
    uint64_t took_ns = now_ns() - start_ns;

    return took_ns < UINT32_MAX ? took_ns : UINT32_MAX;
}

static size_t ask(enum enigma_command command, size_t size)
{
    TEEC_Operation operation = {
        .paramTypes = TEEC_PARAM_TYPES(TEEC_MEMREF_PARTIAL_INOUT, TEEC_MEMREF_WHOLE,
                                       TEEC_MEMREF_WHOLE, TEEC_NONE),
        .params = {{.memref = {&talk, size, 0}},
                   {.memref = {&written, 0, 0}},
                   {.memref = {&was_read, 0, 0}}},
    };
    TEEC_Result result = TEEC_InvokeCommand(&session, command, &operation, NULL);

    if (result != TEEC_SUCCESS)
        errx(1, "The secure world answers %#x.", result);
    return operation.params[0].memref.size;
}

static void connect_to_the_service(void)
{
    if (TEEC_InitializeContext(NULL, &context) ||
        TEEC_OpenSession(&context, &session, &(TEEC_UUID)ENIGMA_UUID, TEEC_LOGIN_PUBLIC, NULL, NULL,
                         NULL) ||
        TEEC_AllocateSharedMemory(&context, &talk) ||
        TEEC_AllocateSharedMemory(&context, &written) ||
        TEEC_AllocateSharedMemory(&context, &was_read))
        errx(1, "The secure world has no Enigma.");
    calls = talk.buffer;
}

static void make_calls(void)
{
    for (unsigned n; (n = next_call++) < calls->count;) {
        struct enigma_call *call = &calls->calls[n];
        uint64_t start_ns = now_ns();

        call->error =
            cheats_execute(call, (call->kind == ENIGMA_CALL_BARE_READ ? was_read : written).buffer);
        if (call->error)
            warnx("A call of kind %u on file %u fails: %s.", call->kind, call->file,
                  strerror(call->error));
        note((struct enigma_sighting){call->disk, start_ns, since_ns(start_ns), ENIGMA_SAW_CALL,
                                      call->kind, call->file, call->error != 0, call->start,
                                      call->count, 0, 0});
    }
}

static void *help(void *unused)
{
    for (;;) {
        pthread_barrier_wait(&barrier);
        make_calls();
        pthread_barrier_wait(&barrier);
    }
    return unused;
}

static void exchange(void)
{
    uint64_t start_ns = now_ns();

    ask(ENIGMA_EXCHANGE, sizeof(*calls));
    round_number++;

    struct enigma_sighting seen = {
        .time_ns = start_ns, .took_ns = since_ns(start_ns), .what = ENIGMA_SAW_EXCHANGE};

    seen.disk = calls->count ? calls->calls[0].disk : 0;
    seen.found = enigma_count_sought(talk.buffer, sizeof(*calls), sought) +
                 enigma_count_sought(written.buffer, written.size, sought);
    note(seen);
}

static void make_round(void)
{
    next_call = 0;
    if (calls->count > 1)
        pthread_barrier_wait(&barrier);
    make_calls();
    if (calls->count > 1)
        pthread_barrier_wait(&barrier);
    // Or the baseline's bytes would be found again, in a round of Enigma's.
    if (calls->calls[0].kind == ENIGMA_CALL_BARE_WRITE)
        memset(written.buffer, 0, calls->calls[0].count);
}

static void drain_requests(int control)
{
    static struct enigma_sighting seen[1024];
    ssize_t size;

    while ((size = read(control, seen, sizeof(seen))) > 0)
        fwrite(seen, 1, size, log_file);
    if (size < 0)
        err(1, "The log of requests is not whole");
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);

    if (!file)
        err(2, "%s", path);
    return file;
}

static size_t read_file(const char *path, void *to, size_t least, size_t most)
{
    FILE *file = open_file(path, "rbe");
    size_t size = fread(to, 1, most, file);

    if (size < least || fgetc(file) != EOF)
        errx(2, "%s must have from %zu to %zu bytes.", path, least, most);
    fclose(file);
    return size;
}

int main(int count, char **words)
{
    if (count != 6 && count != 8)
        errx(2, "%s", usage);
    if (count == 8)
        cheats_plan(words[6], strtoul(words[7], NULL, 10));
    read_file(words[3], sought, sizeof(sought), sizeof(sought));

    FILE *report = open_file(words[4], "wbe");
    int control = open("/dev/enigma-control", O_RDONLY | O_CLOEXEC);

    if (control < 0 || ioctl(control, ENIGMA_SEEK, sought))
        err(1, "/dev/enigma-control");
    log_file = open_file(words[5], "wbe");
    mounts_start(control, words[1]);
    connect_to_the_service();
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int n = 1; n < THREADS; n++)
        if (pthread_create(&(pthread_t){0}, NULL, help, NULL))
            errx(1, "A thread cannot start.");
    ask(ENIGMA_PLAY, read_file(words[2], talk.buffer, 0, talk.size));
    for (exchange(); calls->count; exchange()) {
        make_round();
        if (round_number % DRAIN_EVERY_ROUNDS == 0)
            drain_requests(control);
    }
    drain_requests(control);
    fwrite(talk.buffer, 1, ask(ENIGMA_REPORT, talk.size), report);
    if (fclose(report) || fclose(log_file))
        err(1, "The report and the log cannot be written");
    return 0;
}
