// SPDX-License-Identifier: Apache-2.0
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "proxy.h"

#define USAGE "usage: trustshadow MANIFEST PROGRAM [ARGUMENT...]\n       trustshadow --device-key"
#define ZONE "/dev/trustshadow-zone"
#define LARGEST_MANIFEST (1 << 20)
#define KEY_BYTES 32

static struct session must_open(void)
{
    struct session session;

    if (!session_open(&session))
        give_up("cannot reach the runtime. It may have all the threads that it can take");
    return session;
}

static struct buffer must_allocate(const struct session *session, size_t size)
{
    struct buffer buffer;

    if (!buffer_allocate(session, size, &buffer))
        give_up("the secure world takes no more buffers");
    return buffer;
}

static int print_device_key(void)
{
    struct session session = must_open();
    struct buffer key = must_allocate(&session, KEY_BYTES);

    if (session_invoke(&session, SHADOW_DEVICE_KEY, &key, 0))
        give_up("the runtime gives no key");
    for (size_t i = 0; i < KEY_BYTES; i++)
        printf("%02x", ((uint8_t *)key.bytes)[i]);
    return puts("") < 0;
}

static int lend_zone(void)
{
    struct session session = must_open();
    struct buffer addresses = must_allocate(&session, SHADOW_MAX_ZONE_BLOCKS * sizeof(uint64_t));
    ssize_t size = read(open(ZONE, O_RDONLY), addresses.bytes, addresses.size);

    if (size <= 0)
        give_up("cannot read " ZONE ": %m");
    addresses.size = size;
    if (session_invoke(&session, SHADOW_LEND, &addresses, 0))
        give_up("the runtime does not take the zone. It has one already, perhaps");
    return 0;
}

static const char *why_refused(uint32_t result)
{
    switch (result) {
    case 0xffff0001:
        return "its key is not wrapped for this board since its last boot";
    case 0xffff0005:
        return "it is damaged, or no manifest";
    case 0xffff0007:
        return "it encrypts memory, and the runtime has been lent none";
    case 0xffff000f:
        return "it is not signed with the key that this image trusts";
    default:
        return "the runtime has no room";
    }
}

static void start(const struct session *session, const char *path)
{
    int file = open(path, O_RDONLY);
    struct buffer manifest;
    struct stat status;
    uint32_t result;

    if (file < 0 || fstat(file, &status))
        give_up("cannot read %s: %m", path);
    if (!S_ISREG(status.st_mode) || !status.st_size || status.st_size > LARGEST_MANIFEST)
        give_up("%s is no manifest: one is a file of up to 1 MiB", path);
    manifest = must_allocate(session, status.st_size);
    if (read(file, manifest.bytes, manifest.size) != status.st_size)
        give_up("cannot read all of %s", path);
    close(file);
    if ((result = session_invoke(session, SHADOW_START, &manifest, 0)))
        give_up("%s is refused: %s", path, why_refused(result));
    buffer_free(&manifest);
}

static char *find_program(char *name)
{
    char *folders = strdup(getenv("PATH") ?: "/usr/bin"), *path;

    if (strchr(name, '/'))
        return name;
    for (char *folder; (folder = strsep(&folders, ":"));)
        if (asprintf(&path, "%s/%s", *folder ? folder : ".", name) > 0 && !access(path, X_OK))
            return path;
    give_up("there is no program %s", name);
}

// The secure world runs one thread at a time. On one core, Linux's scheduler shares that out
// fairly.
static void keep_to_the_last_core(void)
{
    cpu_set_t cores;

    sched_getaffinity(0, sizeof(cores), &cores);
    for (int core = 0; CPU_COUNT(&cores) > 1; core++)
        CPU_CLR(core, &cores);
    sched_setaffinity(0, sizeof(cores), &cores);
}

// The runtime takes all three to be open.
static void fill_standard_descriptors(void)
{
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

int main(int count, char **arguments)
{
    struct zombie zombie = {0};

    if (count == 2 && !strcmp(arguments[1], "--device-key"))
        return print_device_key();
    if (count == 2 && !strcmp(arguments[1], "--lend-zone"))
        return lend_zone();
    if (count == 4 && !strcmp(arguments[1], "--after-exec")) {
        zombie.session = (struct session){atoi(arguments[2]), strtoul(arguments[3], NULL, 10)};
        fcntl(zombie.session.device, F_SETFD, FD_CLOEXEC);
    } else if (count >= 3 && arguments[1][0] != '-') {
        fill_standard_descriptors();
        keep_to_the_last_core();
        zombie.session = must_open();
        start(&zombie.session, arguments[1]);
        arguments[1] = find_program(arguments[2]);
        zombie.command = arguments + 1;
    } else {
        fprintf(stderr, "%s\n", USAGE);
        return 2;
    }
    zombie_run(zombie);
    pthread_exit(NULL);
}
