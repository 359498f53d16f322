// SPDX-License-Identifier: Apache-2.0
// Makes the requests on standard input through a driverlet or through Linux, and times each.
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "driverlet/payload.h"
#include "tool.h"

#define DATA_BYTES (DRIVERLET_BLOCKS_MAX * DRIVERLET_BLOCK_BYTES)
#define SECTOR_MAX (INT64_MAX / DRIVERLET_BLOCK_BYTES - DRIVERLET_BLOCKS_MAX)
#define SPACES " \t\r\n"

static struct bench_exchange *exchange;
static uint32_t *data;
static TEEC_SharedMemory shared_exchange, shared_data;
static int disk = -1;

static uint64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void open_driverlet(const char *device)
{
    require_unbound(device);
    secure_connect((TEEC_UUID)BENCH_UUID);
    exchange = secure_share(&shared_exchange, sizeof(*exchange));
    data = secure_share(&shared_data, DATA_BYTES);
    snprintf(exchange->device, sizeof(exchange->device), "%s", device);
}

static void open_linux(const char *path, int flags)
{
    if ((disk = open(path, O_RDWR | flags)) < 0)
        err(EXIT_BAD_INPUT, "%s", path);
    exchange = calloc(1, sizeof(*exchange));
    data = aligned_alloc(4096, DATA_BYTES);
    if (!exchange || !data)
        err(EXIT_FAILURE, "no memory");
}

static void through_driverlet(size_t size)
{
    uint32_t way = exchange->write ? TEEC_MEMREF_PARTIAL_INPUT : TEEC_MEMREF_PARTIAL_OUTPUT;
    TEEC_Operation operation = {
        .paramTypes = TEEC_PARAM_TYPES(TEEC_MEMREF_WHOLE, way, 0, 0),
        .params = {{.memref = {.parent = &shared_exchange}},
                   {.memref = {.parent = &shared_data, .size = size}}},
    };
    TEEC_Result result = secure_call(BENCH_REQUEST, &operation);

    if (result != TEEC_SUCCESS)
        errx(EXIT_FAILURE, "the service refused the call (%#x)", result);
}

static void through_linux(size_t size)
{
    off_t offset = (off_t)exchange->sector * DRIVERLET_BLOCK_BYTES;
    ssize_t moved =
        exchange->write ? pwrite(disk, data, size, offset) : pread(disk, data, size, offset);

    if (moved < 0)
        err(EXIT_FAILURE, "sector %" PRIu64, exchange->sector);
    if (moved != (ssize_t)size)
        errx(EXIT_FAILURE, "the request at sector %" PRIu64 " runs past the end", exchange->sector);
}

static void print_divergence(const struct driverlet_divergence *at)
{
    printf(" %s %u %#x %#x %#x %s:%u", at->template_name, at->event, at->expected, at->mask,
           at->seen, at->file, at->line);
}

// Moves past a word that is all digits, and no more than `most`.
static bool take_number(const char **text, uint64_t most, uint64_t *number)
{
    const char *word = *text + strspn(*text, SPACES);
    size_t length = strcspn(word, SPACES);

    *text = word + length;
    *number = strtoull(word, NULL, 10);
    return length && strspn(word, "0123456789") == length && *number <= most;
}

static bool is_blank(const char *text)
{
    return !text[strspn(text, SPACES)];
}

// Fills in the exchange, and returns the tag.
static uint32_t parse_request(const char *line)
{
    char way[8] = "";
    int way_ends = 0;
    uint64_t blocks, tag = 0;
    const char *rest = sscanf(line, "%7s%n", way, &way_ends) == 1 ? line + way_ends : line;

    exchange->write = !strcmp(way, "write");
    if ((!exchange->write && strcmp(way, "read")) ||
        !take_number(&rest, SECTOR_MAX, &exchange->sector) ||
        !take_number(&rest, DRIVERLET_BLOCKS_MAX, &blocks) || !blocks ||
        (!is_blank(rest) && !take_number(&rest, UINT32_MAX, &tag)) || !is_blank(rest))
        errx(EXIT_BAD_INPUT, "write read|write SECTOR BLOCKS [TAG], with 1 to %d blocks, not: %s",
             DRIVERLET_BLOCKS_MAX, line);
    exchange->blocks = (uint32_t)blocks;
    return (uint32_t)tag;
}

static bool make_request(const char *line, FILE *output)
{
    const struct driverlet_report *report = &exchange->report;
    uint32_t tag = parse_request(line);
    uint64_t start_ns, took_ns;
    size_t size;

    size = (size_t)exchange->blocks * DRIVERLET_BLOCK_BYTES;
    for (unsigned i = 0; i < size / sizeof(*data); i++)
        data[i] = exchange->write ? payload_word(tag, i) : 0;
    start_ns = now_ns();
    (disk < 0 ? through_driverlet : through_linux)(size);
    took_ns = now_ns() - start_ns;
    printf("%s %" PRIu64 " %" PRIu64 " %u", status_name(report->status),
           disk < 0 ? exchange->took_us * 1000 : took_ns, took_ns, report->divergences);
    if (report->divergences) {
        print_divergence(&report->first);
        print_divergence(&report->last);
    }
    putchar('\n');
    if (output && !exchange->write && fwrite(data, size, 1, output) != 1)
        err(EXIT_FAILURE, "cannot keep what was read");
    return report->status == DRIVERLET_OK;
}

int run_requests(const char *way, const char *target, const char *output_path)
{
    FILE *output = output_path ? fopen(output_path, "wb") : NULL;
    bool all_done = true;
    char *line = NULL;
    size_t capacity = 0;

    if (output_path && !output)
        err(EXIT_BAD_INPUT, "%s", output_path);
    if (!strcmp(way, "secure"))
        open_driverlet(target);
    else if (!strcmp(way, "sync") || !strcmp(way, "buffered"))
        open_linux(target, strcmp(way, "sync") ? 0 : O_DIRECT | O_DSYNC);
    else
        errx(EXIT_BAD_INPUT, "the way is secure, sync or buffered, not %s", way);
    while (getline(&line, &capacity, stdin) >= 0)
        if (!is_blank(line))
            all_done &= make_request(line, output);
    free(line);
    if (output && fclose(output))
        err(EXIT_FAILURE, "%s", output_path);
    return all_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
