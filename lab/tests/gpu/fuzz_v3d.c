/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The GPU's model with any shader, control list, page table and use of its registers. Beside the
 * sanitizers' checks: secure RAM is poisoned while the GPU is not claimed, a turn's work must fit
 * in a stamp, and a reset must leave nothing running.
 */
#include <assert.h>
#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <string.h>

#include "v3d.h"

#define RAM_FRAME 0x40000u
#define SECURE_FRAME 0xe000u
#define VALID_AND_WRITEABLE (3u << 28)
#define CYCLES 64
#define MOST_STEPS 24
#define NOP UINT64_C(0x3c003186bb800000)

enum page { TABLE, SCRATCH, CODE, LIST, DATA, PAGES };

static struct v3d gpu;
static uint8_t ram[PAGES][PAGE_BYTES], secure_ram[PAGE_BYTES];

struct input {
    const uint8_t *bytes;
    size_t size;
};

static uint64_t take(struct input *input, size_t size)
{
    uint64_t value = 0;

    size = size < input->size ? size : input->size;
    memcpy(&value, input->bytes, size);
    input->bytes += size;
    input->size -= size;
    return value;
}

/* Most words are no instruction, so each has fields put back to a nop's until it is one. */
static uint64_t made_to_decode(uint64_t word)
{
    static const uint64_t fields[] = {
        UINT64_C(0x1f) << 53,
        UINT64_C(0x7f) << 46,
        UINT64_C(0xfc002fc000fc0000),
        ~UINT64_C(0),
    };
    struct instruction instruction;

    for (const uint64_t *field = fields; !instruction_decode(word, &instruction); field++)
        word = (word & ~*field) | (NOP & *field);
    return word;
}

static void claim(bool claimed)
{
    v3d_claim(&gpu, claimed);
    if (claimed)
        ASAN_UNPOISON_MEMORY_REGION(secure_ram, sizeof(secure_ram));
    else
        ASAN_POISON_MEMORY_REGION(secure_ram, sizeof(secure_ram));
}

static void set_entry(uint8_t number, uint32_t entry)
{
    memcpy(&ram[TABLE][4 * number], &entry, sizeof(entry));
}

static void power_on(struct input input)
{
    memset(ram, 0, sizeof(ram));
    memcpy(ram[LIST], input.bytes, input.size < PAGE_BYTES ? input.size : PAGE_BYTES);
    memcpy(ram[DATA], ram[LIST], PAGE_BYTES);
    for (unsigned int at = 0; input.size && at < PAGE_BYTES; at += 8)
        memcpy(&ram[CODE][at], &(uint64_t){made_to_decode(take(&input, 8))}, 8);
    for (uint8_t page = 0; page < PAGES; page++)
        set_entry(page, (RAM_FRAME + page) | VALID_AND_WRITEABLE);
    set_entry(PAGES, SECURE_FRAME | VALID_AND_WRITEABLE);

    gpu.ram = (struct ram){ram[0], (uint64_t)RAM_FRAME * PAGE_BYTES, sizeof(ram)};
    gpu.secure_ram = (struct ram){secure_ram, SECURE_FRAME * PAGE_BYTES, sizeof(secure_ram)};
    claim(false);
    faults_arm(&gpu.faults, FAULT_NONE, 0);
    v3d_reset(&gpu);
    assert(!v3d_queues_running(&gpu) && !v3d_any_queue_hung(&gpu) && !v3d_interrupt(&gpu));
    v3d_write(&gpu, MMU_PT_PA_BASE, RAM_FRAME + TABLE);
    v3d_write(&gpu, MMU_CTL, 0x060d0c01);
    v3d_write(&gpu, MMU_ILLEGAL_ADDR, 1u << 31 | (RAM_FRAME + SCRATCH));
}

static void submit_shader(struct input *input)
{
    v3d_write(&gpu, CSD_QUEUED_CFG0 + 4, 1 << 16);
    v3d_write(&gpu, CSD_QUEUED_CFG0 + 8, 1 << 16);
    v3d_write(&gpu, CSD_QUEUED_CFG0 + 12, (uint32_t)take(input, 3));
    v3d_write(&gpu, CSD_QUEUED_CFG0 + 16, (uint32_t)take(input, 1));
    v3d_write(&gpu, CSD_QUEUED_CFG0 + 20, CODE * PAGE_BYTES + (uint32_t)take(input, 1));
    v3d_write(&gpu, CSD_QUEUED_CFG0 + 24, DATA * PAGE_BYTES + (uint32_t)take(input, 1));
    v3d_write(&gpu, CSD_QUEUED_CFG0, (uint32_t)take(input, 1) << 16);
}

static void submit_list(struct input *input)
{
    uint32_t thread = take(input, 1) % 2;

    v3d_write(&gpu, CLE_CT0QBA + 4 * thread, LIST * PAGE_BYTES + (uint32_t)take(input, 1));
    v3d_write(&gpu, CLE_CT0QEA + 4 * thread, LIST * PAGE_BYTES + (uint32_t)take(input, 1));
}

static void step(struct input *input)
{
    unsigned int choice = take(input, 1) % 8;
    uint32_t which = choice < 2 ? 0 : (uint32_t)take(input, 2);

    switch (choice) {
    case 0:
        submit_shader(input);
        break;
    case 1:
        submit_list(input);
        break;
    case 2:
        v3d_write(&gpu, which % REGISTERS_END & ~3u, (uint32_t)take(input, 4));
        break;
    case 3:
        v3d_read(&gpu, which % REGISTERS_END & ~3u);
        break;
    case 4:
        set_entry((uint8_t)which, (uint32_t)take(input, 4));
        break;
    case 5:
        claim(which % 2);
        break;
    case 6:
        faults_arm(&gpu.faults, which % 3, which / 3 % 2);
        break;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct input input = {bytes, size};

    power_on(input);
    for (unsigned int i = 0; input.size && i < MOST_STEPS; i++) {
        step(&input);
        struct work work = v3d_run(&gpu, CYCLES);

        assert(work.cycles <= QUEUES * CYCLES + 2 * 256 && work.accesses <= 16 * CYCLES + 256);
    }
    return 0;
}
