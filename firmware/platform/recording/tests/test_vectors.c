// SPDX-License-Identifier: Apache-2.0
// Holds the reader to vectors/, whose README gives their form. Given a folder, it also saves each
// vector there.
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recording.h"

#define VECTORS "platform/recording/tests/vectors/"
#define U64 " %" PRIu64
#define TEXT(str) recording_string(recording, str)
#define FOR_RECORDS(name)                                                                          \
    struct recording_##name name;                                                                  \
    for (uint32_t index = 0; recording_get_##name(recording, index, &name); index++)

struct vector {
    char name[200];
    size_t size, key_count;
    uint8_t bytes[1 << 14], keys[4 * RECORDING_KEY_BYTES];
    char expected[1 << 15];
};

static const char *const faults[] = {"",          "magic",      "truncated", "version",
                                     "limit",     "trailer",    "string",    "unknown",
                                     "reference", "expression", "range",     "order"};
static const char *const signatures[] = {"unsigned", "trusted", "unknown_key", "invalid"};
static const char *save_folder;
static unsigned faults_seen, failures;

static void describe_tables(FILE *out, const struct recording *recording)
{
    FOR_RECORDS(property)
        fprintf(out, "property '%s' '%s'\n", TEXT(property.key), TEXT(property.value));
    FOR_RECORDS(bank)
        fprintf(out, "bank '%s' '%s'" U64 U64 "\n", TEXT(bank.block), TEXT(bank.device), bank.base,
                bank.size);
    FOR_RECORDS(source)
        fprintf(out, "source '%s' '%s' '%s' %u\n", TEXT(source.function), TEXT(source.caller),
                TEXT(source.file), source.line);
    FOR_RECORDS(variable)
        fprintf(out, "variable '%s' %u" U64 "\n", TEXT(variable.name), variable.event,
                variable.recorded);
    FOR_RECORDS(buffer)
        fprintf(out, "buffer '%s' %u" U64 U64 "\n", TEXT(buffer.name), buffer.role, buffer.address,
                buffer.size);
    FOR_RECORDS(constraint)
        fprintf(out, "constraint %u %u\n", constraint.expression, constraint.source);
    FOR_RECORDS(event)
        fprintf(out, "event" U64 U64 U64 U64 " %u %u %u %u %u %u %u %u %u %u\n", event.time_ns,
                event.address, event.value, event.extent, event.constraint, event.timeout_us,
                event.link, event.source, event.line, event.variable, event.flags, event.kind,
                event.bank, event.width);
    FOR_RECORDS(span)
        fprintf(out, "span %u %u '%s' %u %u\n", span.first, span.last, TEXT(span.label), span.kind,
                span.flags);
}

static void describe_expressions(FILE *out, const struct recording *recording)
{
    uint64_t values[16], result;

    assert(recording->count[RECORDING_VARIABLES] <= 16);
    FOR_RECORDS(variable)
        values[index] = variable.recorded;
    for (uint32_t ref = 0; ref <= recording->count[RECORDING_TERMS] + 1; ref++) {
        if (recording_evaluate(recording, ref, values, &result))
            fprintf(out, "expression %u" U64 "\n", ref, result);
        else if (recording_is_expression(recording, ref))
            fprintf(out, "expression %u fails\n", ref);
    }
    FOR_RECORDS(event) {
        uint16_t flags = event.flags;

        if (!recording_resolve(recording, &event, values))
            fprintf(out, "resolved %u fails\n", index);
        else if (flags != event.flags)
            fprintf(out, "resolved %u" U64 U64 U64 "\n", index, event.address, event.value,
                    event.extent);
    }
}

static void describe_dumps(FILE *out, const struct recording *recording)
{
    FOR_RECORDS(dump) {
        uint8_t *bytes = malloc(dump.size);
        bool unpacked = recording_unpack(recording, index, bytes, dump.size);

        fprintf(out, "dump %u %s", index + 1, unpacked ? "" : "fails");
        for (uint32_t i = 0; unpacked && i < dump.size; i++)
            fprintf(out, "%02x", bytes[i]);
        fputc('\n', out);
        assert(!recording_unpack(recording, index, bytes, dump.size - 1));
        free(bytes);
    }
}

static void describe(FILE *out, const struct vector *vector, const uint8_t *bytes)
{
    struct recording recording;
    size_t offset;
    enum recording_fault fault = recording_open(&recording, bytes, vector->size, &offset);
    const char *name = recording_find_property(&recording, "name");

    faults_seen |= 1u << fault;
    if (fault) {
        assert(!recording.count[RECORDING_EVENTS] && !name);
        fprintf(out, "fault %s %zu\n", faults[fault], offset);
        return;
    }
    if (name)
        fprintf(out, "named '%s'\n", name);
    describe_tables(out, &recording);
    describe_expressions(out, &recording);
    describe_dumps(out, &recording);
    fprintf(out, "signature %s\n",
            signatures[recording_check_signature(&recording, vector->keys, vector->key_count)]);
}

static void save(const struct vector *vector)
{
    static unsigned number;
    char path[400];
    FILE *file;

    snprintf(path, sizeof(path), "%s/%u.rec", save_folder, number++);
    assert((file = fopen(path, "wb")));
    assert(fwrite(vector->bytes, 1, vector->size, file) == vector->size && !fclose(file));
}

static void check(const struct vector *vector)
{
    // At an odd address, and ending where the allocation does, for the sanitizers to see.
    uint8_t *allocation = malloc(1 + vector->size);
    char *found;
    size_t length;
    FILE *out = open_memstream(&found, &length);

    memcpy(allocation + 1, vector->bytes, vector->size);
    describe(out, vector, allocation + 1);
    fclose(out);
    if (strcmp(found, vector->expected)) {
        printf("%s: expected\n%sbut found\n%s\n", vector->name, vector->expected, found);
        failures++;
    }
    if (save_folder)
        save(vector);
    free(found);
    free(allocation);
}

static void read_hex(const char *hex, uint8_t *bytes)
{
    for (int used; sscanf(hex, " %2hhx%n", bytes++, &used) == 1;)
        hex += used;
}

static void check_file(const char *path)
{
    static struct vector vector;
    FILE *file = fopen(path, "r");
    char line[1000];
    size_t offset;
    int used;

    assert(file);
    while (fgets(line, sizeof(line), file)) {
        if (sscanf(line, "vector %zu %199[^\n]", &vector.size, vector.name) == 2) {
            assert(vector.size <= sizeof(vector.bytes));
        } else if (sscanf(line, "at %zu%n", &offset, &used) == 1) {
            read_hex(line + used, vector.bytes + offset);
        } else if (!strncmp(line, "trust ", 6)) {
            read_hex(line + 6, vector.keys + vector.key_count++ * RECORDING_KEY_BYTES);
        } else if (!strncmp(line, "expect ", 7)) {
            strcat(vector.expected, line + 7);
        } else if (!strcmp(line, "end\n")) {
            check(&vector);
            memset(&vector, 0, sizeof(vector));
        }
    }
    fclose(file);
}

int main(int argc, char **argv)
{
    save_folder = argc > 1 ? argv[1] : NULL;
    check_file(VECTORS "sound.txt");
    check_file(VECTORS "faults.txt");
    fflush(stdout);
    assert(faults_seen == (1u << sizeof(faults) / sizeof(*faults)) - 1);
    return failures != 0;
}
