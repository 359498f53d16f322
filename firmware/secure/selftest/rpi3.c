// SPDX-License-Identifier: Apache-2.0
#include <secure/device.h>
#include <secure/memory.h>

#include "parts.h"

#define TIMER_BASE 0x3f003000
#define TIMER_BYTES 0x1c
#define TIMER_CS 0x00
#define TIMER_CS_M1 (1u << 1)
#define TIMER_CLO 0x04
#define TIMER_C1 0x10
#define ALARM_US 300000

// Linux's SD host takes the lowest channel.
#define DMA_CHANNEL 5
#define DMA_BYTES 0x100
#define DMA_BASE (0x3f007000 + DMA_CHANNEL * DMA_BYTES)
#define DMA_LINE (1 << 5 | (16 + DMA_CHANNEL))
#define DMA_CS 0x00
#define DMA_CS_ACTIVE (1u << 0)
#define DMA_CS_INT (1u << 2)
#define DMA_CONBLK_AD 0x04
#define DMA_TI_INTEN (1u << 0)
#define DMA_TI_DEST_INC (1u << 4)
#define DMA_TI_SRC_INC (1u << 8)
#define DMA_PATIENCE_US 5000000

struct control_block {
    uint32_t ti, source_ad, dest_ad, txfr_len, stride, nextconbk, reserved[2];
};

const unsigned alarm_line = 1 << 5 | 1;
const uintptr_t normal_address = 0x20000000;

void alarm_start(void)
{
    volatile void *timer = secure_map_device(TIMER_BASE, TIMER_BYTES);

    secure_write32(timer, TIMER_C1, secure_read32(timer, TIMER_CLO) + ALARM_US);
}

void alarm_stop(void)
{
    secure_write32(secure_map_device(TIMER_BASE, TIMER_BYTES), TIMER_CS, TIMER_CS_M1);
}

static bool run_channel(struct secure_dma *block, struct secure_dma *from, struct secure_dma *to)
{
    volatile void *channel = secure_map_device(DMA_BASE, DMA_BYTES);
    bool was_quiet = !secure_interrupt_wait(DMA_LINE, 0), has_ended;

    *(struct control_block *)block->memory = (struct control_block){
        .ti = DMA_TI_INTEN | DMA_TI_DEST_INC | DMA_TI_SRC_INC,
        .source_ad = (uint32_t)from->bus_address,
        .dest_ad = (uint32_t)to->bus_address,
        .txfr_len = (uint32_t)from->size,
    };
    secure_write32(channel, DMA_CONBLK_AD, (uint32_t)block->bus_address);
    secure_write32(channel, DMA_CS, DMA_CS_ACTIVE);
    has_ended = secure_interrupt_wait(DMA_LINE, DMA_PATIENCE_US);
    secure_write32(channel, DMA_CS, DMA_CS_INT);
    return was_quiet && has_ended;
}

secure_result copy_by_dma(struct secure_param params[SECURE_PARAMS])
{
    struct secure_dma block = {0}, from = {0}, to = {0};
    size_t size = params[0].size;
    bool is_done =
        secure_dma_alloc(&block, sizeof(struct control_block)) && secure_dma_alloc(&from, size) &&
        secure_dma_alloc(&to, size) && secure_copy_in(from.memory, &params[0], 0, size) &&
        run_channel(&block, &from, &to) && secure_copy_out(&params[1], 0, to.memory, size);

    secure_dma_free(&block);
    secure_dma_free(&from);
    secure_dma_free(&to);
    return is_done ? SECURE_OK : SECURE_ERROR_GENERIC;
}
