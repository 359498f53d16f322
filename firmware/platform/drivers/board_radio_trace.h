// SPDX-License-Identifier: GPL-2.0-only
#undef TRACE_SYSTEM
#define TRACE_SYSTEM board_radio

#if !defined(BOARD_RADIO_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define BOARD_RADIO_TRACE_H

#include <linux/tracepoint.h>

/* clang-format off */
TRACE_EVENT(radio_send,
    TP_PROTO(u32 frame, u32 bytes, u32 uid),
    TP_ARGS(frame, bytes, uid),
    TP_STRUCT__entry(
        __field(u32, frame)
        __field(u32, bytes)
        __field(u32, uid)
    ),
    TP_fast_assign(
        __entry->frame = frame;
        __entry->bytes = bytes;
        __entry->uid = uid;
    ),
    TP_printk("frame=%u bytes=%u uid=%u", __entry->frame, __entry->bytes, __entry->uid)
);

TRACE_EVENT(radio_done,
    TP_PROTO(u32 frame),
    TP_ARGS(frame),
    TP_STRUCT__entry(__field(u32, frame)),
    TP_fast_assign(__entry->frame = frame;),
    TP_printk("frame=%u", __entry->frame)
);
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE board_radio_trace
#include <trace/define_trace.h>
