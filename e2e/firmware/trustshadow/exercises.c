// SPDX-License-Identifier: Apache-2.0
// `exercises NAME` leans on one part of Linux's interface, and prints what it sees. Linux itself is
// the judge: the test compares a native run.
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE 4096
#define SHOW(call) show(#call, (long)(call))

static void show(const char *what, long result)
{
    printf("%s = %ld %s\n", what, result, result == -1 ? strerror(errno) : "");
}

static char *map(size_t pages, int flags)
{
    return mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0);
}

static int status_of(pid_t child)
{
    int status;

    return waitpid(child, &status, 0) == child ? status : -1;
}

static unsigned digest(const void *bytes, size_t size)
{
    unsigned sum = 0;

    while (size--)
        sum = sum * 31 + *(const unsigned char *)bytes++;
    return sum;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static long turn;
static __thread double own_sum;

static void *take_turns(void *number)
{
    for (int i = 0; i < 50; i++) {
        pthread_mutex_lock(&lock);
        while (turn % 4 != (long)number)
            pthread_cond_wait(&changed, &lock);
        turn++;
        pthread_cond_broadcast(&changed);
        pthread_mutex_unlock(&lock);
        for (int j = 1; j < 20000; j++)
            own_sum += ((long)number + 1.0) / j;
        free(memset(malloc(20000), i, 20000));
    }
    return (void *)(long)own_sum;
}

static void *sleep_for_good(void *unused)
{
    pause();
    return unused;
}

static void threads(void)
{
    pthread_t each[4];
    void *result;
    sem_t never;

    for (long i = 0; i < 4; i++)
        pthread_create(&each[i], NULL, take_turns, (void *)i);
    for (int i = 0; i < 4; i++)
        SHOW(pthread_join(each[i], &result) ?: (long)result);
    for (int i = 0; i < 80; i++) // More than there can be at once
        turn += !pthread_create(each, NULL, (void *(*)(void *))strdup, "") &&
                !pthread_join(*each, NULL);
    SHOW(turn);
    sem_init(&never, 0, 0);
    SHOW(sem_timedwait(&never, &(struct timespec){time(NULL) + 1, 0}));
    pthread_create(each, NULL, sleep_for_good, NULL);
    SHOW(setgid(1000)); // The C library has each thread do it, by a signal
    fflush(stdout);
    execl("/proc/self/exe", "exercises", "arguments", "after threads", NULL);
}

static sigjmp_buf escape;
static volatile long seen;
static char *volatile fault_address;

static void count(int number)
{
    sigset_t mask;

    sigprocmask(0, NULL, &mask);
    seen = seen * 100 + number * 2 + sigismember(&mask, SIGUSR2);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    fault_address = info->si_addr;
    siglongjmp(escape, number * 10 + info->si_code);
}

static void ring_in(int ms)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = ms * 1000}, NULL);
}

static void signals(void)
{
    struct sigaction action = {.sa_handler = count};
    char *guarded = mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), byte;
    sigset_t both;
    int ends[2], how;

    sigemptyset(&both), sigaddset(&both, SIGUSR1), sigaddset(&both, SIGUSR2);
    sigaction(SIGUSR1, &action, NULL), sigaction(SIGUSR2, &action, NULL),
        sigaction(SIGALRM, &action, NULL);
    sigprocmask(SIG_BLOCK, &both, NULL);
    raise(SIGUSR1), raise(SIGUSR2);
    SHOW(seen);
    sigprocmask(SIG_UNBLOCK, &both, NULL);
    SHOW(seen);
    SHOW(pipe(ends));
    for (seen = 0, ring_in(20); !seen;)
        continue;
    ring_in(200);
    SHOW(read(ends[0], &byte, 1));
    action.sa_flags = SA_RESTART;
    sigaction(SIGALRM, &action, NULL);
    if (!fork())
        usleep(300000), _exit(write(ends[1], "x", 1));
    ring_in(20);
    SHOW(read(ends[0], &byte, 1));
    sigaltstack(&(stack_t){.ss_sp = map(8, MAP_PRIVATE), .ss_size = 8 * PAGE}, NULL);
    action = (struct sigaction){.sa_sigaction = on_fault,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    if (!(how = sigsetjmp(escape, 1)))
        guarded[5] = 1;
    SHOW(how), SHOW(fault_address - guarded);
    fflush(stdout);
    guarded[5] = 1;
}

static void memory(void)
{
    char *own = map(300, MAP_PRIVATE), *shared = map(100, MAP_SHARED), *heap = sbrk(0);
    sem_t *done = (sem_t *)map(1, MAP_SHARED);
    pid_t child;

    for (int i = 0; i < 300 * PAGE; i += 97)
        own[i] = i;
    sem_init(done, 1, 0);
    if (!(child = fork())) {
        memcpy(shared, own, 100 * PAGE);
        memset(own, 7, 150 * PAGE);
        usleep(50000), sem_post(done);
        _exit(digest(own, 300 * PAGE) % 251);
    }
    memset(own + 100 * PAGE, 9, 100 * PAGE);
    sem_wait(done);
    SHOW(digest(shared, 100 * PAGE)), SHOW(digest(own, 300 * PAGE)), SHOW(status_of(child));
    SHOW(munmap(own + PAGE, PAGE)), SHOW(mprotect(own, 3 * PAGE, PROT_READ));
    SHOW(write(STDOUT_FILENO, own + PAGE, 1)), SHOW(getcwd((char *)memory, 99) ? 0 : -1);
    SHOW(madvise(own + 10 * PAGE, PAGE, MADV_DONTNEED)), SHOW(digest(own + 2 * PAGE, 20 * PAGE));
    SHOW((char *)memset(sbrk(3 * PAGE), 1, 3 * PAGE) >= heap);
    sbrk(-3 * PAGE);
    SHOW(((char *)sbrk(3 * PAGE))[2 * PAGE]);
}

// Seeded writes, reads, seeks and truncations.
static void files(void)
{
    static char bytes[300000];
    int file = open("file", O_RDWR | O_CREAT | O_EXCL, 0600),
        other = open("./../box/file", O_WRONLY | O_APPEND);
    struct stat status;

    for (int i = 0; i < 150; i++) {
        size_t size = random() % (i % 50 ? 9000 : sizeof(bytes)), at = random() % 40000;
        struct iovec halves[] = {{bytes, size / 3}, {bytes + size / 3, size - size / 3}};
        long result = 0;

        memset(bytes, i, size);
        switch (i % 50 ? random() % 8 : 0) {
        case 0:
            result = pwrite(file, bytes, size, at);
            break;
        case 1:
            result = writev(file, halves, 2);
            break;
        case 2:
            result = write(other, bytes, size);
            break;
        case 3:
            result = ftruncate(file, at);
            break;
        case 4:
            result = lseek(file, at - 20000, random() % 3);
            break;
        case 5:
            result = readv(file, halves, 2);
            break;
        case 6:
            result = preadv(file, halves, 2, at);
            break;
        default:
            result = pread(file, bytes, size, at);
        }
        stat("file", &status);
        printf("%ld %u %ld\n", result, digest(bytes, size), status.st_size);
    }
    SHOW(read(other, bytes, 1)), SHOW(open("file", O_RDWR | O_CREAT | O_EXCL, 0600));
    SHOW(digest(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, file, 0), PAGE));
    SHOW(unlink("file")), SHOW(pread(dup(file), bytes, 99, 0)), SHOW(open("file", O_RDONLY));
    SHOW(lseek(open("file", O_RDWR | O_CREAT, 0600), 0, SEEK_END));
}

static long send_descriptor(int socket, int descriptor)
{
    char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {.msg_iov = &(struct iovec){"hello", 5},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof(control)};

    *CMSG_FIRSTHDR(&message) = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    *(int *)CMSG_DATA(CMSG_FIRSTHDR(&message)) = descriptor;
    return sendmsg(socket, &message, 0);
}

static void sockets(void)
{
    static char bytes[600000];
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof(address);
    int server = socket(AF_INET, SOCK_STREAM, 0), poller = epoll_create1(0), peer, pair[2];
    char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, 5},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof(control)};
    struct epoll_event event = {EPOLLIN, {.u64 = 77}};
    long total = 0, got;

    SHOW(bind(server, (void *)&address, length) || listen(server, 1) ||
         getsockname(server, (void *)&address, &length));
    SHOW(epoll_ctl(poller, EPOLL_CTL_ADD, server, &event)), SHOW(epoll_wait(poller, &event, 1, 10));
    if (!fork()) {
        peer = socket(AF_INET, SOCK_STREAM, 0);
        _exit(connect(peer, (void *)&address, length) ||
              write(peer, memset(bytes, 5, sizeof(bytes)), sizeof(bytes)) < 0);
    }
    SHOW(epoll_wait(poller, &event, 1, -1)), SHOW(event.data.u64);
    SHOW(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
    SHOW(send_descriptor(pair[0], accept(server, NULL, NULL)));
    SHOW(poll(&(struct pollfd){pair[1], POLLIN, 0}, 1, -1));
    SHOW(recvmsg(pair[1], &message, 0));
    peer = *(int *)CMSG_DATA(CMSG_FIRSTHDR(&message));
    while ((got = recv(peer, bytes + total, sizeof(bytes) - total, 0)) > 0)
        total += got;
    SHOW(peer), SHOW(total), SHOW(digest(bytes, total));
}

static void processes(void)
{
    char *command[] = {"exercises", "arguments", "two words", "", NULL};
    int kept = open("/dev/zero", O_RDONLY), closed = open("/dev/zero", O_RDONLY | O_CLOEXEC);
    pid_t child;

    SHOW(kept), SHOW(closed), SHOW(execl("/nowhere", "", NULL));
    fflush(stdout);
    SHOW(posix_spawn(&child, "/proc/self/exe", NULL, NULL, command, (char *[]){"A=1", NULL})
             ?: status_of(child));
    if (!(child = fork()))
        for (;;)
            continue;
    SHOW(kill(child, SIGKILL) ?: status_of(child));
}

// These have no native counterpart to compare.
static void random_bytes(void)
{
    unsigned long values[2];

    if (getrandom(values, 8, 0) == 8 && read(open("/dev/urandom", O_RDONLY), values + 1, 8) == 8)
        printf("%lx %lx\n", values[0], values[1]);
}

static void uncovered(void)
{
    SHOW(syscall(SYS_ptrace, 0, 0, 0, 0)), SHOW(syscall(SYS_ptrace, 0, 0, 0, 0)),
        SHOW(syscall(9999));
    SHOW(mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    SHOW(write(open("/dev/null", O_WRONLY), (char *)0x0e100000, 8));
}

static void send_file(const char *path)
{
    int pair[2];

    socketpair(AF_UNIX, SOCK_DGRAM, 0, pair);
    SHOW(send_descriptor(pair[0], open(path, O_RDONLY | O_CREAT, 0600)));
}

// Holds its argument's bytes, each plus one, in registers alone, and waits for a byte.
static void registers(const char *text)
{
    char byte;

    __asm__ volatile(
        "ldr q20, [%0]; movi v21.16b, #1; add v20.16b, v20.16b, v21.16b\n"
        "mov x22, v20.d[0]; mov x23, v20.d[1]\n"
        "mov x0, #1; mov x1, %0; mov x2, #1; mov x8, #64; svc #0\n"
        "mov x0, #0; mov x1, %1; mov x8, #63; svc #0\n"
        "mov x0, v20.d[0]; eor x0, x0, x22; cmp x0, #0; cset x0, ne; mov x8, #94; svc #0" ::"r"(
            text),
        "r"(&byte)
        : "x0", "x1", "x2", "x8", "x22", "x23", "v20", "v21", "memory");
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } all[] = {{"threads", threads},     {"signals", signals},    {"memory", memory},
               {"files", files},         {"sockets", sockets},    {"processes", processes},
               {"random", random_bytes}, {"uncovered", uncovered}};

    for (size_t i = 0; i < sizeof(all) / sizeof(*all); i++)
        if (!strcmp(arguments[1], all[i].name))
            return all[i].run(), 0;
    if (!strcmp(arguments[1], "greed"))
        map(1 << 18, MAP_SHARED);
    if (!strcmp(arguments[1], "send"))
        return send_file(arguments[2]), 0;
    if (!strcmp(arguments[1], "registers"))
        registers(arguments[2]);
    for (int i = 0; i < count; i++)
        printf("[%s]", arguments[i]);
    printf(" %s %d %d\n", getenv("A"), fcntl(3, F_GETFD), fcntl(4, F_GETFD));
}
