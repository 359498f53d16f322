// SPDX-License-Identifier: Apache-2.0
// secure-probe refused ADDRESS checks that the secure kernel takes this address in no role.
// secure-probe read ADDRESS prints the byte there, if Linux can read it.
#include <fcntl.h>
#include <secure/protocol.h>
#include <secure/service.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "check.h"
#include "probe/secure_probe.h"
#include "selftest.h"

#define PAGE 4096ull
#define COOKIE 0x5e1f7e57

static int probe;
static uint64_t scratch_address;
static struct {
    _Alignas(PAGE) struct message message;
    _Alignas(PAGE) uint64_t list[2];
    _Alignas(PAGE) char buffer[PAGE];
} * scratch;

#define ADDRESS_OF(member) (scratch_address + offsetof(__typeof__(*scratch), member))

static void *map(uint64_t address, size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, probe, (off_t)address);

    CHECK(memory != MAP_FAILED);
    return memory;
}

static uint32_t call(uint64_t address)
{
    uint64_t registers[3] = {SMC_CALL_WITH_MESSAGE, address >> 32, (uint32_t)address};

    CHECK(!ioctl(probe, PROBE_CALL, registers));
    return (uint32_t)registers[0];
}

static secure_result send(uint32_t command, uint32_t count, struct message_param first)
{
    scratch->message.header.command = command;
    scratch->message.header.param_count = count;
    scratch->message.params[0] = first;
    CHECK(call(scratch_address) == SMC_OK);
    return scratch->message.header.result;
}

static secure_result send_memory(uint32_t command, uint64_t attributes, uint64_t start,
                                 uint64_t size)
{
    return send(command, 1, (struct message_param){attributes, .memory = {start, size, COOKIE}});
}

static secure_result share(uint64_t list, uint64_t second_page)
{
    scratch->list[0] = ADDRESS_OF(buffer);
    scratch->list[1] = second_page;
    return send_memory(MESSAGE_REGISTER, ATTRIBUTE_PHYSICAL_OUT | ATTRIBUTE_PAGE_LIST, list,
                       2 * PAGE);
}

static void open_session(void)
{
    struct message_param meta = {.attributes = ATTRIBUTE_META | SECURE_VALUE_IN};
    struct secure_uuid uuid = SELFTEST_UUID;

    uuid.time_low = __builtin_bswap32(uuid.time_low);
    uuid.time_mid = __builtin_bswap16(uuid.time_mid);
    uuid.time_high = __builtin_bswap16(uuid.time_high);
    scratch->message.params[1] = meta;
    memcpy(meta.uuid, &uuid, sizeof(uuid));
    CHECK(send(MESSAGE_OPEN_SESSION, MESSAGE_META_PARAMS, meta) == SECURE_OK);
}

static void check_refused(uint64_t bad)
{
    const secure_result refused = SECURE_ERROR_BAD_PARAMETERS;

    CHECK(call(bad) == SMC_BAD_ADDRESS);
    CHECK(share(bad & -PAGE, ADDRESS_OF(buffer)) == refused);
    CHECK(share(ADDRESS_OF(list), bad & -PAGE) == refused);
    CHECK(share(ADDRESS_OF(list), ADDRESS_OF(buffer)) == SECURE_OK);
    open_session();
    scratch->message.header.function = SELFTEST_MOTTO;
    CHECK(send_memory(MESSAGE_INVOKE, ATTRIBUTE_PHYSICAL_OUT, bad | 1, 100) == refused);
    CHECK(send_memory(MESSAGE_INVOKE, SECURE_MEMORY_OUT, bad | 2 * PAGE, 100) == refused);
    CHECK(send_memory(MESSAGE_INVOKE, SECURE_MEMORY_OUT, 1, bad | 2 * PAGE) == refused);
    CHECK(!scratch->buffer[0] && !scratch->buffer[1]);
    // The same message, with nothing wrong.
    CHECK(send_memory(MESSAGE_INVOKE, SECURE_MEMORY_OUT, 0, 100) == SECURE_OK);
    CHECK(scratch->buffer[0]);
    CHECK(send_memory(MESSAGE_UNREGISTER, SECURE_MEMORY_IN, 0, 0) == SECURE_OK);
    CHECK(send_memory(MESSAGE_INVOKE, SECURE_MEMORY_OUT, 0, 100) == refused);
    CHECK(send(MESSAGE_CLOSE_SESSION, 0, (struct message_param){0}) == SECURE_OK);
}

int main(int count, char **words)
{
    uint64_t address;

    CHECK(count == 3);
    address = strtoull(words[2], NULL, 0);
    CHECK((probe = open("/dev/secure-probe", O_RDWR)) >= 0);
    if (!strcmp(words[1], "read")) {
        printf("%u\n", ((volatile uint8_t *)map(address & -PAGE, PAGE))[address % PAGE]);
        return 0;
    }
    CHECK(!strcmp(words[1], "refused") && !ioctl(probe, PROBE_SCRATCH, &scratch_address));
    scratch = memset(map(scratch_address, PROBE_SCRATCH_BYTES), 0, PROBE_SCRATCH_BYTES);
    check_refused(address);
    return 0;
}
