// SPDX-License-Identifier: Apache-2.0
// The on-board runner: it moves files and runs commands for the lab host.
#include <arpa/inet.h>
#include <err.h>
#include <getopt.h>
#include <limits.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "network.h"
#include "partition.h"
#include "session.h"
#include "warden.h"

// A host that vanishes is noticed within two minutes; an idle board wakes once a minute.
#define KEEPALIVE_IDLE_S 60
#define KEEPALIVE_INTERVAL_S 10
#define KEEPALIVE_PROBES 6

struct options {
    struct sockaddr_in listen;
    const char *fallback_address;
    bool background;
};

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"listen", required_argument, NULL, 'l'},
        {"port", required_argument, NULL, 'p'},
        {"fallback-address", required_argument, NULL, 'a'},
        {"background", no_argument, NULL, 'b'},
        {0},
    };
    struct options options = {.listen = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}}};
    bool valid = true;
    char *end;

    for (int letter; valid && (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (letter == 'l') {
            valid = inet_pton(AF_INET, optarg, &options.listen.sin_addr) == 1;
        } else if (letter == 'p') {
            unsigned long port = strtoul(optarg, &end, 10);
            valid = end != optarg && !*end && port <= UINT16_MAX;
            options.listen.sin_port = htons((uint16_t)port);
        } else if (letter == 'a') {
            options.fallback_address = optarg;
        } else {
            valid = options.background = letter == 'b';
        }
    }
    if (!valid || optind < argc)
        errx(COMMAND_BAD_USAGE,
             "options are --listen IP, --port N, --fallback-address IP/BITS and --background");
    return options;
}

static void set_option(int fd, int level, int name, int value)
{
    setsockopt(fd, level, name, &value, sizeof(value));
}

static int open_listener(struct sockaddr_in address)
{
    struct sockaddr *generic = (struct sockaddr *)&address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1);
    if (fd < 0 || bind(fd, generic, sizeof(address)) || listen(fd, SOMAXCONN) ||
        getsockname(fd, generic, &(socklen_t){sizeof(address)}))
        err(EXIT_FAILURE, "cannot listen on port %u", ntohs(address.sin_port));
    printf("boardyard-runner: listening on port %u\n", ntohs(address.sin_port));
    fflush(stdout);
    return fd;
}

static _Noreturn void serve(int listener, const char *program)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_IGN); // nobody waits for a session
    for (;;) {
        int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (fd < 0)
            continue;

        if (fork() == 0) {
            close(listener);
            set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
            set_option(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
            set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_S);
            set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_S);
            set_option(fd, IPPROTO_TCP, TCP_KEEPCNT, KEEPALIVE_PROBES);
            session_serve(fd, program);
            _exit(EXIT_SUCCESS);
        }
        close(fd);
    }
}

int main(int argc, char **argv)
{
    char program[PATH_MAX];

    if (argc > 0 && !strcmp(basename(argv[0]), COMMAND_NAME))
        return command_main(argc, argv);
    if (argc > 1 && !strcmp(argv[1], "--partition"))
        return partition_main(argc - 2, argv + 2);
    if (!realpath("/proc/self/exe", program))
        err(EXIT_FAILURE, "cannot find itself; is /proc mounted?");
    if (argc == 2 && !strcmp(argv[1], "--inherited"))
        return warden_serve(STDIN_FILENO, program);

    struct options options = parse_options(argc, argv);
    if (options.fallback_address)
        network_ensure_address(options.fallback_address);

    int listener = open_listener(options.listen);
    if (options.background && daemon(0, 0))
        err(EXIT_FAILURE, "cannot leave the console");
    serve(listener, program);
}
