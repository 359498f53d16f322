// SPDX-License-Identifier: Apache-2.0
// The test build of the proxy, which does one wrong thing to shadow-victim. TAMPER gives the kind
// and a seed. It writes "tampered" to standard error as it does so.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../programs/victim.h"
#include "../proxy/proxy.h"

#define WATCHED_SLOTS 2048 // The runtime uses the zone from its start
#define STORED_HEADER 72
#define STORED_BLOCK (SHADOW_PAGE + 40)

static char kind[32];
static unsigned stage, code_fetches, chosen_fetch;
static uint8_t (*zone)[SHADOW_PAGE], (*zone_at[VICTIM_STAGES])[SHADOW_PAGE], *old_file;
static uint64_t data_at;

int64_t __real_serve(struct zombie *zombie, const struct shadow_request *request);
void __real_signals_hand_over(struct shadow_exchange *exchange);

static bool is(const char *name)
{
    return !strcmp(kind, name);
}

static void announce(void)
{
    dprintf(STDERR_FILENO, "tampered\n");
    *kind = '\0';
}

static void flip_a_bit(uint8_t *bytes, size_t size)
{
    bytes[random() % size] ^= 1 << random() % 8;
}

__attribute__((constructor)) static void read_orders(void)
{
    unsigned seed = 0;

    sscanf(getenv("TAMPER") ?: "", "%31s %u", kind, &seed);
    srandom(seed);
    chosen_fetch = random() % 40;
}

static void watch_zone(void)
{
    size_t size = WATCHED_SLOTS * SHADOW_PAGE;

    if (!zone)
        zone = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED,
                    open("/dev/trustshadow-zone", O_RDWR), 0);
    zone_at[stage] = memcpy(malloc(size), zone, size);
}

static bool changed_after(unsigned from, unsigned slot)
{
    return memcmp(zone_at[from][slot], zone_at[from + 1][slot], SHADOW_PAGE);
}

// One that was rewritten in the middle stage alone is data that will be read, and no stack page.
static void tamper_with_a_page(void)
{
    for (unsigned tries = 0; tries < 100 * WATCHED_SLOTS; tries++) {
        unsigned slot = random() % WATCHED_SLOTS;

        if (changed_after(0, slot) || !changed_after(1, slot) || changed_after(2, slot) ||
            changed_after(3, slot))
            continue;
        if (is("private-page"))
            flip_a_bit(zone[slot], SHADOW_PAGE);
        else
            memcpy(zone[slot], zone_at[0][slot], SHADOW_PAGE);
        announce();
        return;
    }
}

static void watch_file(void)
{
    int file = open(VICTIM_FILE, O_RDWR);
    size_t size = lseek(file, 0, SEEK_END),
           block = STORED_HEADER + random() % VICTIM_BLOCKS * STORED_BLOCK;
    uint8_t *now = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

    close(file);
    if (!stage) {
        old_file = memcpy(malloc(size), now, size);
        return;
    }
    if (is("file"))
        flip_a_bit(now, size);
    else if (random() % 2)
        memcpy(now, old_file, size);
    else
        memcpy(now + block, old_file + block, STORED_BLOCK);
    announce();
}

static void on_stage(void)
{
    bool is_last = stage == VICTIM_STAGES - 1;

    if (is("private-page") || is("private-page-rollback")) {
        watch_zone();
        if (is_last)
            tamper_with_a_page();
    }
    if ((is("file") || is("file-rollback")) && (!stage || is_last))
        watch_file();
    stage++;
}

static int64_t false_result(const struct shadow_request *request, int64_t truth)
{
    uint64_t within_data = data_at + random() % VICTIM_PAGES * SHADOW_PAGE;

    if (is("mapping") && request->number == SYS_mmap)
        return within_data;
    if (is("break") && request->kind == REQUEST_BREAK)
        return within_data;
    if (is("read") && request->number == SYS_read)
        return request->arguments[2] + 1 + random() % SHADOW_PAGE;
    if (is("descriptor") && request->number == SYS_openat)
        return random() % (STDERR_FILENO + 1);
    return truth;
}

int64_t __wrap_serve(struct zombie *zombie, const struct shadow_request *request)
{
    int64_t truth = __real_serve(zombie, request), told;

    if (request->number == SYS_mmap && request->arguments[1] == VICTIM_PAGES * SHADOW_PAGE)
        data_at = truth;
    if (request->number == VICTIM_MARK && stage < VICTIM_STAGES)
        on_stage();
    if (is("code-page") && request->kind == REQUEST_FETCH && request->arguments[1] &&
        code_fetches++ == chosen_fetch) {
        flip_a_bit(zombie->exchange->page, SHADOW_PAGE);
        announce();
    }
    told = stage == VICTIM_STAGES ? false_result(request, truth) : truth;
    if (told != truth)
        announce();
    return told;
}

void __wrap_signals_hand_over(struct shadow_exchange *exchange)
{
    __real_signals_hand_over(exchange);
    if (is("signal-handler") && exchange->answer.signal_count) {
        exchange->signals[0].handler += 4 * (1 + random() % 256);
        announce();
    }
}
