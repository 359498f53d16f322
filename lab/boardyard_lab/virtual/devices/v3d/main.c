/* SPDX-License-Identifier: Apache-2.0 */
/* The model's process: it runs jobs between the requests of docs/internals/bridge.md. */
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>

#include "control.h"
#include "stamps.h"

/* An access waits for at most one turn, and the counts of three must fit in a stamp. */
#define CYCLES_PER_TURN 4096
#define NS_PER_S 1000000000
#define LONGEST_MESSAGE 1024

enum operation_code { PING, READ, WRITE, CLAIM, RESET };

struct request {
    uint8_t operation, size, secure, reserved;
    uint32_t offset;
    uint64_t value;
};

struct reply {
    uint8_t bus_error, reserved[7];
    uint64_t value;
};

static struct v3d gpu;
static struct stamps stamps;
static int interrupt_fd;

static void die(const char *what)
{
    perror(what);
    exit(EXIT_FAILURE);
}

static int number_in(const char *variable)
{
    const char *text = getenv(variable);

    return text && *text ? atoi(text) : -1;
}

static uint8_t *map(int fd, size_t size)
{
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

    if (bytes == MAP_FAILED)
        die("Cannot map the board's memory");
    return bytes;
}

static struct ram map_ram(const char *variable)
{
    const char *text = getenv(variable);
    struct ram ram;
    int fd;

    if (!text || sscanf(text, "%d %" SCNu64 " %" SCNu64, &fd, &ram.base, &ram.size) != 3)
        return (struct ram){0};
    ram.bytes = map(fd, ram.size);
    return ram;
}

static void open_stamps(void)
{
    int fd = number_in("BRIDGE_ACTIVITY_FD");
    struct stat status;
    size_t size = fstat(fd, &status) ? 0 : (size_t)status.st_size;

    stamps_open(&stamps, size ? map(fd, size) : NULL, size,
                (unsigned int)number_in("BRIDGE_CORES"));
}

static int64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
}

static void send_packet(int fd, const void *packet, size_t size)
{
    if (send(fd, packet, size, MSG_NOSIGNAL) < 0)
        exit(EXIT_SUCCESS); /* the board has lost its power */
}

static void show_changes(struct work work)
{
    static uint8_t level;

    stamps_note(&stamps, &gpu, work, now_ns());
    if (level != v3d_interrupt(&gpu)) {
        level = !level;
        send_packet(interrupt_fd, &level, 1);
    }
}

static struct reply obey(const struct request *request)
{
    bool is_register =
        request->size == 4 && request->offset % 4 == 0 && request->offset < REGISTERS_END;

    if ((request->operation == READ || request->operation == WRITE) && !is_register)
        return (struct reply){.bus_error = 1};
    switch (request->operation) {
    case READ: return (struct reply){.value = v3d_read(&gpu, request->offset)};
    case WRITE: v3d_write(&gpu, request->offset, (uint32_t)request->value); break;
    case CLAIM: v3d_claim(&gpu, request->value); break;
    case RESET: v3d_reset(&gpu); break;
    }
    return (struct reply){0};
}

static void answer_bridge(int fd)
{
    struct request request;

    if (recv(fd, &request, sizeof(request), 0) != sizeof(request))
        exit(EXIT_SUCCESS);
    struct reply reply = obey(&request);

    show_changes((struct work){0});
    send_packet(fd, &reply, sizeof(reply));
}

static void answer_daemon(int fd)
{
    char order[LONGEST_MESSAGE + 1] = "", answer[LONGEST_MESSAGE];

    if (recv(fd, order, LONGEST_MESSAGE, 0) <= 0)
        exit(EXIT_SUCCESS);
    order[strcspn(order, "\n")] = 0;
    control_obey(&gpu, order, answer, sizeof(answer));
    send_packet(fd, answer, strlen(answer));
}

/* Not at all while a job runs, and for ever once the GPU has powered down. */
static void wait_for_requests(struct pollfd *sockets, nfds_t count)
{
    bool running = v3d_queues_running(&gpu), for_ever = stamps.gate_at_ns == STAMPS_NEVER;
    int64_t wait_ns = running || for_ever ? 0 : stamps.gate_at_ns - now_ns();
    struct timespec limit = {.tv_nsec = wait_ns > 0 ? wait_ns : 0};

    while (ppoll(sockets, count, for_ever && !running ? NULL : &limit, NULL) < 0) {
        if (errno != EINTR)
            die("Cannot wait for a request");
    }
}

int main(void)
{
    struct pollfd sockets[] = {
        {.fd = number_in("BRIDGE_REQUESTS_FD"), .events = POLLIN},
        {.fd = number_in("BRIDGE_CONTROL_FD"), .events = POLLIN},
    };

    interrupt_fd = number_in("BRIDGE_INTERRUPT_FD");
    if (sockets[0].fd < 0 || interrupt_fd < 0) {
        fputs("This is a virtual board's GPU. The lab starts it with the board.\n", stderr);
        return 2;
    }
    gpu.ram = map_ram("BRIDGE_RAM");
    gpu.secure_ram = map_ram("BRIDGE_SECURE_RAM");
    gpu.log = stderr;
    open_stamps();
    v3d_reset(&gpu);
    for (;;) {
        wait_for_requests(sockets, sizeof(sockets) / sizeof(*sockets));
        if (sockets[0].revents)
            answer_bridge(sockets[0].fd);
        if (sockets[1].revents)
            answer_daemon(sockets[1].fd);
        show_changes(v3d_run(&gpu, CYCLES_PER_TURN));
    }
}
