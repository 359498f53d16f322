// SPDX-License-Identifier: Apache-2.0
#include "slow_board.h"

#include <stdlib.h>
#include <string.h>

#include "port.h"

#define SDHOST_BASE 0x3f202000
#define DMA_BASE 0x3f007000
#define SDHOST_LINE 88
#define DMA_LINE 48

enum { SDCMD = 0, SDARG = 4, SDRSP0 = 0x10, SDHSTS = 0x20, SDVDD = 0x30, SDEDM = 0x34 };
enum { SDHCFG = 0x38, SDDATA = 0x40, SDHBLC = 0x50 };
enum { READ_CMD = 0x40, WRITE_CMD = 0x80, BUSYWAIT = 0x800, FAIL_FLAG = 0x4000, NEW_FLAG = 0x8000 };
enum { DATA_FLAG = 1, CRC16_ERROR = 0x20, SDIO_IRPT = 0x100, BUSY_IRPT = 0x400 };
enum { DATA_IRPT_EN = 0x10, IDLE_EDM = 0x10801, STOP_TRANSMISSION = 12, FIFO_WORDS = 16 };
enum { DMA_CS = 0, DMA_CONBLK_AD = 4, DMA_ACTIVE = 1, DMA_INT = 4, TI_DEST_INC = 0x10 };

#define BUS_BASE 0xc0000000u
#define SLOTS 256
#define SLOT_BYTES (1u << 20)

struct slow_board board;

static struct state {
    uint32_t cmd, arg, response, status, config, blocks;
    uint64_t answer_at_us, word_at_us, unbusy_at_us; // 0 if nothing is due
    uint32_t direction, words_left, card_word;
    uint32_t fifo[FIFO_WORDS], head, level;
    uint32_t control_block, dma_done_bytes;
    bool dma_active, dma_interrupting;
} state;

static uint64_t now_us = 1;
static struct port_dma slots[SLOTS];
static char sdhost_registers, dma_registers;

void slow_board_power_on(uint32_t command_us, uint32_t word_us)
{
    board = (struct slow_board){command_us, word_us, .allocations = board.allocations};
    state = (struct state){0};
}

// NULL is a mistake: the engine was sent to memory that is not the replayer's.
static uint32_t *bus_word(uint32_t address)
{
    const struct port_dma *slot = &slots[(address - BUS_BASE) / SLOT_BYTES % SLOTS];
    size_t offset = address - slot->bus_address;

    if (slot->memory && offset % 4 == 0 && offset < slot->size && slot->size - offset >= 4)
        return (uint32_t *)(slot->memory + offset);
    board.mistakes++;
    state.dma_active = false;
    return NULL;
}

static void push(uint32_t word)
{
    if (state.level == FIFO_WORDS)
        board.mistakes++;
    else
        state.fifo[(state.head + state.level++) % FIFO_WORDS] = word;
}

static uint32_t pop(void)
{
    if (!state.level) {
        board.mistakes++;
        return 0xdeadbeef;
    }
    state.level--;
    return state.fifo[state.head++ % FIFO_WORDS];
}

static void answer(void)
{
    bool stops = (state.cmd & 0x3f) == STOP_TRANSMISSION;

    state.answer_at_us = 0;
    state.cmd = (state.cmd & ~NEW_FLAG) | (board.is_card_out ? FAIL_FLAG : 0);
    state.response = !stops ? 0x900 : state.direction == READ_CMD ? 0xb00 : 0xd00;
    if (state.cmd & (READ_CMD | WRITE_CMD)) {
        state.direction = state.cmd & (READ_CMD | WRITE_CMD);
        state.words_left = state.blocks * 128;
        state.card_word = state.arg % CARD_BLOCKS * 128;
        state.word_at_us = now_us + board.word_us;
    }
    if (state.cmd & BUSYWAIT)
        state.unbusy_at_us = now_us + 3 * board.command_us;
}

static void move_card_word(void)
{
    uint32_t *word = (uint32_t *)board.card + state.card_word % (CARD_BLOCKS * 128);

    if (board.is_card_out || state.level == (state.direction == READ_CMD ? FIFO_WORDS : 0))
        return;
    if (state.direction == READ_CMD)
        push(*word);
    else
        *word = pop();
    state.card_word++;
    state.word_at_us = now_us + board.word_us;
    state.status |= DATA_FLAG | (state.config & DATA_IRPT_EN ? SDIO_IRPT : 0);
    board.is_card_out = board.words_until_pulled && !--board.words_until_pulled;
    if (!--state.words_left && board.crc_errors) {
        board.crc_errors--;
        state.status |= CRC16_ERROR;
    }
}

// It goes at the card's pace, and a write is done only once the card has taken it all.
static void move_dma_word(void)
{
    uint32_t *info = bus_word(state.control_block), *length = bus_word(state.control_block + 12);
    uint32_t *word;
    bool to_memory;

    if (!info || !length)
        return;
    to_memory = *info & TI_DEST_INC;
    if (state.dma_done_bytes >= *length) {
        if (to_memory || !state.level) {
            state.dma_active = state.control_block = 0;
            state.dma_interrupting = true;
        }
    } else if (to_memory ? state.level > 0 : state.level < FIFO_WORDS) {
        if (!(word = bus_word(info[to_memory ? 2 : 1] + state.dma_done_bytes)))
            return;
        if (to_memory)
            *word = pop();
        else
            push(*word);
        state.dma_done_bytes += 4;
    }
}

static bool is_due(uint64_t at_us)
{
    return at_us && at_us <= now_us;
}

static bool is_moving(void)
{
    return state.answer_at_us || state.unbusy_at_us ||
           (state.words_left && state.word_at_us + 2 > now_us);
}

static void tick(void)
{
    // Long waits pass quickly while nothing is about to happen.
    now_us += is_moving() ? 1 : 1000;
    if (is_due(state.answer_at_us))
        answer();
    if (is_due(state.unbusy_at_us)) {
        state.unbusy_at_us = 0;
        state.status |= BUSY_IRPT;
    }
    if (state.words_left && is_due(state.word_at_us))
        move_card_word();
    if (state.dma_active)
        move_dma_word();
}

volatile void *port_map(uint64_t address, uint64_t size)
{
    if (address == SDHOST_BASE && size <= 0x100)
        return &sdhost_registers;
    return address == DMA_BASE && size <= 0x1000 ? &dma_registers : NULL;
}

uint32_t port_read(volatile void *registers, size_t offset)
{
    board.accesses++;
    tick();
    if (registers == &dma_registers)
        return offset == DMA_CONBLK_AD ? state.control_block : 0;
    switch (offset) {
    case SDCMD:
        return state.cmd;
    case SDRSP0:
        board.mistakes += state.answer_at_us != 0;
        return state.response;
    case SDHSTS:
        return state.status;
    case SDEDM:
        return IDLE_EDM | state.level << 4;
    case SDDATA:
        return pop();
    default:
        return 0;
    }
}

static void write_dma(size_t offset, uint32_t value)
{
    if (offset == DMA_CONBLK_AD) {
        state.control_block = value;
        state.dma_done_bytes = 0;
    } else if (offset == DMA_CS) {
        state.dma_interrupting &= !(value & DMA_INT);
        state.dma_active = value & DMA_ACTIVE && state.control_block;
    }
}

void port_write(volatile void *registers, size_t offset, uint32_t value)
{
    board.accesses++;
    tick();
    if (registers == &dma_registers) {
        write_dma(offset, value);
    } else if (offset == SDCMD) {
        board.mistakes += state.answer_at_us || state.unbusy_at_us;
        state.cmd = value;
        state.answer_at_us = value & NEW_FLAG ? now_us + board.command_us : 0;
    } else if (offset == SDVDD && !value) {
        board.resets++;
        state = (struct state){0};
    } else if (offset == SDHSTS) {
        state.status &= ~value;
    } else if (offset == SDDATA) {
        push(value);
    } else if (offset == SDARG) {
        state.arg = value;
    } else if (offset == SDHCFG) {
        state.config = value;
    } else if (offset == SDHBLC) {
        state.blocks = value;
    }
}

bool port_wait_interrupt(uint64_t line, uint32_t timeout_us)
{
    for (uint64_t deadline_us = now_us + timeout_us; now_us <= deadline_us; tick())
        if (line == DMA_LINE ? state.dma_interrupting
                             : line == SDHOST_LINE && state.status & (SDIO_IRPT | BUSY_IRPT))
            return true;
    return false;
}

bool port_dma_alloc(struct port_dma *dma, size_t size)
{
    static size_t next;

    if (!size || size > SLOT_BYTES)
        return false;
    while (slots[++next % SLOTS].memory)
        ;
    *dma = (struct port_dma){memset(malloc(size), 0xa5, size), BUS_BASE + next % SLOTS * SLOT_BYTES,
                             size};
    slots[next % SLOTS] = *dma;
    board.allocations++;
    return true;
}

void port_dma_free(struct port_dma *dma)
{
    free(dma->memory);
    slots[(dma->bus_address - BUS_BASE) / SLOT_BYTES].memory = NULL;
    board.allocations--;
}

uint64_t port_now_us(void)
{
    static uint64_t last_read_us;

    // A poll of memory touches no register, and time must pass for it too.
    if (now_us == last_read_us)
        tick();
    last_read_us = now_us;
    return now_us;
}

void port_delay_us(uint64_t duration_us)
{
    now_us += duration_us;
}

bool port_random(void *bytes, size_t size)
{
    memset(bytes, 0x5a, size);
    return true;
}
