// SPDX-License-Identifier: Apache-2.0
#include "output.h"

#include <inttypes.h>
#include <stdio.h>

static const char *comma(uint32_t n)
{
    return n ? "," : "";
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static double ms(int64_t time_ns)
{
    return time_ns / 1e6;
}

static void print_text(const char *text)
{
    putchar('"');
    for (const unsigned char *next = (const unsigned char *)text; *next; next++)
        printf(*next < ' ' || *next == '"' || *next == '\\' ? "\\u%04x" : "%c", *next);
    putchar('"');
}

static void print_numbers(const char *name, const uint32_t *values, uint32_t count)
{
    printf("\"%s\":[", name);
    for (uint32_t n = 0; n < count; n++)
        printf("%s%u", comma(n), values[n]);
    printf("],");
}

static void print_submodels(const struct sti *engine, const struct sti_info *info)
{
    printf("\"submodels\":[");
    for (uint32_t n = 0; n < info->layers * info->width_count * info->fidelity_count; n++) {
        uint32_t submodel = n / info->fidelity_count, bits = info->bits[n % info->fidelity_count];
        uint32_t depth = submodel / info->width_count + 1;
        uint32_t width = info->widths[submodel % info->width_count];
        const struct sti_quality *quality = sti_quality(engine, depth, width, bits);
        printf("%s{\"depth\":%u,\"width\":%u,\"bits\":%u,\"divergence\":%g,\"accuracy\":%g}",
               comma(n), depth, width, bits, quality->divergence, quality->accuracy);
    }
    printf("]");
}

void print_info(const struct sti *engine)
{
    struct sti_info info;
    sti_describe(engine, &info);
    printf("{\"layers\":%u,\"heads\":%u,\"hidden\":%u,\"max_tokens\":%u,", info.layers, info.heads,
           info.hidden, info.max_tokens);
    print_numbers("bits", info.bits, info.fidelity_count);
    print_numbers("widths", info.widths, info.width_count);
    printf("\"labels\":[");
    for (uint32_t label = 0; label < info.labels; label++) {
        printf("%s", comma(label));
        print_text(sti_label(engine, label));
    }
    printf("],\"kernels\":[");
    for (uint32_t nth = 0; sti_kernels(nth); nth++)
        printf("%s\"%s\"", comma(nth), sti_kernels(nth));
    printf("],\"importance\":[");
    for (uint32_t layer = 0; layer < info.layers; layer++) {
        printf("%s[", comma(layer));
        for (uint32_t shard = 0; shard < info.heads; shard++)
            printf("%s%g", comma(shard), sti_importance(engine, layer, shard));
        printf("]");
    }
    printf("],");
    print_submodels(engine, &info);
    printf("}\n");
}

static void print_spec(const struct sti_plan *plan)
{
    uint32_t shards = plan->depth * plan->width;
    bool is_uniform = true;
    for (uint32_t n = 0; n < shards; n++)
        is_uniform &= plan->bits[n / plan->width][n % plan->width] == plan->bits[0][0];
    printf("\"spec\":\"%ux%u@", plan->depth, plan->width);
    for (uint32_t n = 0; n < (is_uniform ? 1 : shards); n++)
        printf("%s%u", comma(n), plan->bits[n / plan->width][n % plan->width]);
    printf("\",");
}

static void print_grid(const struct sti_plan *plan, bool of_bits)
{
    printf("\"%s\":[", of_bits ? "bits" : "preloaded");
    for (uint32_t layer = 0; layer < plan->depth; layer++) {
        printf("%s[", comma(layer));
        for (uint32_t shard = 0; shard < plan->width; shard++) {
            if (of_bits)
                printf("%s%u", comma(shard), plan->bits[layer][shard]);
            else
                printf("%s%s", comma(shard), truth(layer * plan->width + shard < plan->preloaded));
        }
        printf("]");
    }
    printf("],");
}

void print_plan(const struct sti *engine, const struct sti_plan *plan, bool is_timed)
{
    struct sti_info info;
    sti_describe(engine, &info);
    printf("{\"plan\":{");
    print_spec(plan);
    printf("\"depth\":%u,\"width\":%u,", plan->depth, plan->width);
    print_grid(plan, true);
    print_grid(plan, false);
    if (is_timed)
        printf("\"meets_deadline\":%s,\"predicted_ms\":%.3f,", truth(plan->meets_deadline),
               ms(plan->predicted_ns));
    else
        printf("\"meets_deadline\":null,\"predicted_ms\":null,");
    printf("\"buffer_bytes\":%" PRIu64 ",\"streamed_bytes\":%" PRIu64 ",\"working_bytes\":%" PRIu64,
           plan->buffer_bytes, plan->streamed_bytes, plan->working_bytes);
    printf(",\"kernels\":\"%s\",\"threads\":%u,\"direct_io\":%s,\"flash_mb_s\":", info.kernels,
           info.threads, truth(info.direct_io));
    printf(info.flash_mb_s ? "%g}}\n" : "null}}\n", info.flash_mb_s);
}

void print_tokens(const struct sti_tokens *tokens)
{
    printf("{");
    print_numbers("ids", tokens->ids, tokens->count);
    printf("\"second_at\":%u,\"truncated\":%s}\n", tokens->second_at, truth(tokens->truncated));
}

static void print_span(const char *name, struct sti_span span)
{
    printf("\"%s\":", name);
    printf(span.end_ns ? "[%.3f,%.3f]" : "null", ms(span.start_ns), ms(span.end_ns));
}

void print_result(const struct sti *engine, const struct sti_plan *plan,
                  const struct sti_result *result, int64_t deadline_ns)
{
    printf("{\"label\":%u,\"name\":", result->label);
    print_text(sti_label(engine, result->label));
    printf(",\"late\":%s,\"logits\":[", truth(result->latency_ns > deadline_ns));
    for (uint32_t label = 0; sti_label(engine, label); label++)
        printf("%s%.9g", comma(label), result->logits[label]);
    printf("],\"tokens\":%u,\"truncated\":%s,\"latency_ms\":%.3f,\"io_ms\":%.3f,"
           "\"compute_ms\":%.3f,\"stall_ms\":%.3f,\"read_bytes\":%" PRIu64 ",\"embedding\":{",
           result->tokens, truth(result->truncated), ms(result->latency_ns), ms(result->io_ns),
           ms(result->compute_ns), ms(result->stall_ns), result->read_bytes);
    print_span("io", result->embedding_io);
    printf("},\"layers\":[");
    for (uint32_t layer = 0; layer < plan->depth; layer++) {
        printf("%s{", comma(layer));
        print_span("io", result->io[layer]);
        printf(",");
        print_span("compute", result->compute[layer]);
        printf("}");
    }
    printf("]}\n");
}

/* getrusage would include the peak of the program that this process was before its exec. */
void print_peak_memory(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    unsigned long long peak_kib = 0;
    for (char line[256]; status && !peak_kib && fgets(line, sizeof line, status);)
        sscanf(line, "VmHWM: %llu", &peak_kib);
    if (status)
        fclose(status);
    printf(peak_kib ? "{\"peak_rss_bytes\":%llu}\n" : "{\"peak_rss_bytes\":null}\n",
           peak_kib * 1024);
}
