/* SPDX-License-Identifier: Apache-2.0 */
/* The control list executor, with one thread that bins and one that renders. Neither can draw. */
#ifndef V3D_CONTROL_LIST_H
#define V3D_CONTROL_LIST_H

#include <stdbool.h>
#include <stdint.h>

struct v3d;

enum list_thread { LIST_BIN, LIST_RENDER };

struct control_list {
    uint32_t at, end;
    bool in_sublist;
    uint32_t return_to;
    uint32_t jobs_done; /* since the reset */
    /* For each tile of a supertile, the render thread runs the generic tile list. */
    uint32_t generic_start, generic_end;
    uint32_t frame_columns, frame_rows, supertile_columns, supertile_rows;
    struct supertile {
        bool running;
        uint32_t left, right, bottom; /* in tiles; the last two lie just outside it */
        uint32_t column, row;
        uint32_t return_to;
    } supertile;
};

/* Takes up the job in the thread's CLE_CTnQBA and CLE_CTnQEA registers. */
void control_list_begin(struct v3d *gpu, enum list_thread thread);

/* Runs packets for about `most` cycles. True once the job is done. */
bool control_list_run(struct v3d *gpu, enum list_thread thread, unsigned int most);

/* Acknowledges the job that control_list_run has just done. */
void control_list_finish(struct v3d *gpu, enum list_thread thread);

#endif
