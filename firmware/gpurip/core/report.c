// SPDX-License-Identifier: Apache-2.0
#include "report.h"

#include "format.h"
#include "nano.h"

#define LONGEST_FILE_NAME 200

void report(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    format_text(port_put, format, arguments);
    va_end(arguments);
}

void report_event(const struct recording *recording, uint32_t index)
{
    struct recording_event event;
    struct recording_source source;
    const char *file;

    report(" event=%u source=", index);
    if (!recording_get_event(recording, index, &event) ||
        !recording_get_source(recording, event.source - 1, &source)) {
        report("unknown:0");
        return;
    }
    // A recording's text must not end the field or the line.
    file = recording_string(recording, source.file);
    for (size_t i = 0; file[i] && i < LONGEST_FILE_NAME; i++)
        port_put(file[i] > ' ' && file[i] <= '~' && file[i] != '=' ? file[i] : '?');
    report(":%u", source.line);
}

void report_refusal(const struct recording *recording, const struct refusal *refusal)
{
    report("refused reason=%s", refusal->reason);
    if (refusal->event != NO_EVENT)
        report_event(recording, refusal->event);
    report(" message=");
    report(refusal->why, refusal->details[0], refusal->details[1]);
    report("\n");
}

void report_findings(const struct verified *verified)
{
    report("findings events=%u jobs=%u mappings=%u mapped_bytes=%lu gpu_bytes=%lu input_bytes=%lu "
           "output_bytes=%lu\n",
           verified->recording.count[RECORDING_EVENTS], verified->jobs, verified->mappings,
           verified->mapped_bytes, verified->mapped_bytes + NANO_OWN_BYTES, verified->input_bytes,
           verified->output_bytes);
}

void report_registers(const struct verified *verified)
{
    for (size_t i = 0; i < LEGAL_REGISTERS; i++)
        if (verified->reads[i] || verified->writes[i])
            report("register name=%s reads=%u writes=%u\n", legal_registers[i].name,
                   verified->reads[i], verified->writes[i]);
}
