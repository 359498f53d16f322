/* SPDX-License-Identifier: Apache-2.0 */
#include "control_list.h"

#include "packet.h"
#include "v3d.h"

#define LONGEST_PACKET 12
#define CLEAR_CYCLES (LARGEST_TILE * LARGEST_TILE / LANES)

enum code {
    NOP = 1,
    FLUSH = 4,
    FLUSH_ALL_STATE = 5,
    START_TILE_BINNING = 6,
    END_OF_RENDERING = 13,
    BRANCH = 16,
    BRANCH_TO_SUB_LIST = 17,
    RETURN_FROM_SUB_LIST = 18,
    FLUSH_VCD_CACHE = 19,
    START_ADDRESS_OF_GENERIC_TILE_LIST = 20,
    BRANCH_TO_IMPLICIT_TILE_LIST = 21,
    SUPERTILE_COORDINATES = 23,
    CLEAR_TILE_BUFFERS = 25,
    END_OF_LOADS = 26,
    END_OF_TILE_MARKER = 27,
    STORE_TILE_BUFFER_GENERAL = 29,
    LOAD_TILE_BUFFER_GENERAL = 30,
    OCCLUSION_QUERY_COUNTER = 92,
    NUMBER_OF_LAYERS = 119,
    TILE_BINNING_MODE_CFG = 120,
    TILE_RENDERING_MODE_CFG = 121,
    MULTICORE_RENDERING_SUPERTILE_CFG = 122,
    MULTICORE_RENDERING_TILE_LIST_SET_BASE = 123,
    TILE_COORDINATES = 124,
    TILE_COORDINATES_IMPLICIT = 125,
    TILE_LIST_INITIAL_BLOCK_SIZE = 126,
};

#define BIN (1 << LIST_BIN)
#define RENDER (1 << LIST_RENDER)

/* No packet here makes a primitive. So the binner's lists are empty, and it need not write them. */
static const struct {
    uint8_t threads, bytes;
} packets[256] = {
    [NOP] = {BIN | RENDER, 0},
    [FLUSH] = {BIN, 0},
    [FLUSH_ALL_STATE] = {BIN, 0},
    [START_TILE_BINNING] = {BIN, 0},
    [END_OF_RENDERING] = {RENDER, 0},
    [BRANCH] = {BIN | RENDER, 4},
    [BRANCH_TO_SUB_LIST] = {BIN | RENDER, 4},
    [RETURN_FROM_SUB_LIST] = {BIN | RENDER, 0},
    [FLUSH_VCD_CACHE] = {BIN | RENDER, 0},
    [START_ADDRESS_OF_GENERIC_TILE_LIST] = {RENDER, 8},
    [BRANCH_TO_IMPLICIT_TILE_LIST] = {RENDER, 1},
    [SUPERTILE_COORDINATES] = {RENDER, 2},
    [CLEAR_TILE_BUFFERS] = {RENDER, 1},
    [END_OF_LOADS] = {RENDER, 0},
    [END_OF_TILE_MARKER] = {RENDER, 0},
    [STORE_TILE_BUFFER_GENERAL] = {RENDER, LONGEST_PACKET},
    [LOAD_TILE_BUFFER_GENERAL] = {RENDER, LONGEST_PACKET},
    [OCCLUSION_QUERY_COUNTER] = {BIN, 4},
    [NUMBER_OF_LAYERS] = {BIN, 1},
    [TILE_BINNING_MODE_CFG] = {BIN, 8},
    [TILE_RENDERING_MODE_CFG] = {RENDER, 8},
    [MULTICORE_RENDERING_SUPERTILE_CFG] = {RENDER, 8},
    [MULTICORE_RENDERING_TILE_LIST_SET_BASE] = {RENDER, 4},
    [TILE_COORDINATES] = {RENDER, 3},
    [TILE_COORDINATES_IMPLICIT] = {RENDER, 0},
    [TILE_LIST_INITIAL_BLOCK_SIZE] = {RENDER, 1},
};

void control_list_begin(struct v3d *gpu, enum list_thread thread)
{
    gpu->lists[thread] = (struct control_list){
        .at = REGISTER(gpu, CLE_CT0QBA + 4 * thread),
        .end = REGISTER(gpu, CLE_CT0QEA + 4 * thread),
        .jobs_done = gpu->lists[thread].jobs_done,
    };
}

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static void begin_supertile(struct v3d *gpu, struct control_list *list, const uint8_t *packet)
{
    uint32_t left = packet_field(packet, 0, 8) * list->supertile_columns;
    uint32_t top = packet_field(packet, 8, 8) * list->supertile_rows;

    if (list->supertile.running || list->in_sublist || left >= list->frame_columns ||
        top >= list->frame_rows) {
        v3d_hang(gpu, "the supertile before 0x%08x is nested, or outside the frame", list->at);
        return;
    }
    list->supertile = (struct supertile){
        .running = true,
        .left = left,
        .right = lesser(left + list->supertile_columns, list->frame_columns),
        .bottom = lesser(top + list->supertile_rows, list->frame_rows),
        .column = left,
        .row = top,
        .return_to = list->at,
    };
    list->at = list->generic_start;
}

static void end_tile(struct control_list *list)
{
    struct supertile *supertile = &list->supertile;

    if (++supertile->column == supertile->right) {
        supertile->column = supertile->left;
        supertile->running = ++supertile->row < supertile->bottom;
    }
    list->at = supertile->running ? list->generic_start : supertile->return_to;
}

static void call(struct v3d *gpu, struct control_list *list, uint32_t address)
{
    if (list->in_sublist)
        v3d_hang(gpu, "the sub-list at 0x%08x is called from another", address);
    list->in_sublist = true;
    list->return_to = list->at;
    list->at = address;
}

static void return_from_call(struct v3d *gpu, struct control_list *list)
{
    if (list->in_sublist)
        list->at = list->return_to;
    else if (list->supertile.running)
        end_tile(list);
    else
        v3d_hang(gpu, "the return before 0x%08x is from no sub-list", list->at);
    list->in_sublist = false;
}

static void obey(struct v3d *gpu, struct control_list *list, enum code code, const uint8_t *packet)
{
    switch (code) {
    case BRANCH: list->at = packet_field(packet, 0, 32); break;
    case BRANCH_TO_SUB_LIST: call(gpu, list, packet_field(packet, 0, 32)); break;
    case RETURN_FROM_SUB_LIST: return_from_call(gpu, list); break;
    case START_ADDRESS_OF_GENERIC_TILE_LIST:
        list->generic_start = packet_field(packet, 0, 32);
        list->generic_end = packet_field(packet, 32, 32);
        break;
    case MULTICORE_RENDERING_SUPERTILE_CFG:
        list->supertile_columns = packet_field(packet, 0, 8) + 1;
        list->supertile_rows = packet_field(packet, 8, 8) + 1;
        list->frame_columns = packet_field(packet, 32, 12);
        list->frame_rows = packet_field(packet, 44, 12);
        break;
    case SUPERTILE_COORDINATES: begin_supertile(gpu, list, packet); break;
    case TILE_COORDINATES:
        gpu->tiles.column = packet_field(packet, 0, 12);
        gpu->tiles.row = packet_field(packet, 12, 12);
        break;
    case TILE_COORDINATES_IMPLICIT:
        gpu->tiles.column = list->supertile.column;
        gpu->tiles.row = list->supertile.row;
        break;
    case CLEAR_TILE_BUFFERS:
        if (packet_field(packet, 0, 1))
            tiles_clear(&gpu->tiles);
        gpu->work.cycles += CLEAR_CYCLES;
        break;
    case TILE_RENDERING_MODE_CFG: tiles_configure(&gpu->tiles, packet); break;
    case LOAD_TILE_BUFFER_GENERAL: tiles_load(gpu, packet); break;
    case STORE_TILE_BUFFER_GENERAL: tiles_store(gpu, packet); break;
    default: break;
    }
}

static void run_packet(struct v3d *gpu, enum list_thread thread)
{
    struct control_list *list = &gpu->lists[thread];
    uint8_t code, packet[LONGEST_PACKET];

    mmu_copy(gpu, list->at, &code, 1, MMU_READ, CLIENT_CLE);
    if (!(packets[code].threads & 1 << thread)) {
        v3d_hang(gpu, "unknown packet %u at 0x%08x", code, list->at);
        return;
    }
    mmu_copy(gpu, list->at + 1, packet, packets[code].bytes, MMU_READ, CLIENT_CLE);
    list->at += 1u + packets[code].bytes;
    if (!v3d_has_hung(gpu))
        obey(gpu, list, code, packet);
}

bool control_list_run(struct v3d *gpu, enum list_thread thread, unsigned int most)
{
    struct control_list *list = &gpu->lists[thread];
    uint32_t start = gpu->work.cycles;

    while (gpu->work.cycles++ - start < most && !v3d_has_hung(gpu)) {
        if (!list->in_sublist && !list->supertile.running && list->at == list->end)
            return true;
        if (!list->in_sublist && list->supertile.running && list->at == list->generic_end)
            end_tile(list);
        else
            run_packet(gpu, thread);
    }
    return false;
}

void control_list_finish(struct v3d *gpu, enum list_thread thread)
{
    gpu->lists[thread].jobs_done++;
    REGISTER(gpu, CTL_INT_STS) |= thread == LIST_BIN ? INT_FLDONE : INT_FRDONE;
}
