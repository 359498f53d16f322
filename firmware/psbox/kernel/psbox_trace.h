// SPDX-License-Identifier: GPL-2.0-only
#undef TRACE_SYSTEM
#define TRACE_SYSTEM psbox

#if !defined(PSBOX_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define PSBOX_TRACE_H

#include <linux/tracepoint.h>

/* clang-format off */
TRACE_EVENT(psbox_balloon,
    TP_PROTO(u32 box, u32 hardware, s64 start_ns, s64 end_ns),
    TP_ARGS(box, hardware, start_ns, end_ns),
    TP_STRUCT__entry(
        __field(u32, box)
        __field(u32, hardware)
        __field(s64, start_ns)
        __field(s64, end_ns)
    ),
    TP_fast_assign(
        __entry->box = box;
        __entry->hardware = hardware;
        __entry->start_ns = start_ns;
        __entry->end_ns = end_ns;
    ),
    TP_printk("box=%u hardware=%u start_ns=%lld end_ns=%lld",
              __entry->box, __entry->hardware, __entry->start_ns, __entry->end_ns)
);
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE psbox_trace
#include <trace/define_trace.h>
