// SPDX-License-Identifier: Apache-2.0
#include "../control/engine.h"
#include "../control/saboteur.h"
#include "commands.h"
#include "failure.h"
#include "files.h"
#include "options.h"
#include "planes.h"
#include "sockets.h"

#define ANY_LOCAL_PORT "tcp://127.0.0.1:*"

#define UNSET UINT32_MAX

enum place { IN_TEE, NATIVE };

static const char *const places[] = {"tee", "native", NULL};
static const char *const protections[] = {"insecure", "clear-ingress", "secure", NULL};
static const char *const placements[] = {"hints", "generation", NULL};

struct arguments {
    const char *plan, *hello, *owner, *source, *consumer;
    uint32_t streams, place, memory_kib, pressure_pct, placement, followers;
    struct sbt_settings settings;
    struct engine_options engine;
    struct sabotage sabotage;
};

static struct arguments parse(char **words)
{
    struct arguments given = {
        .source = ANY_LOCAL_PORT,
        .consumer = ANY_LOCAL_PORT,
        .streams = 1,
        .followers = UNSET,
        .memory_kib = 8192,
        .pressure_pct = 33, // sorting needs thrice its input
        .settings = {.protection = SBT_SECURE, .sign_every_ms = 5000},
        .engine = {.threads = 1, .patience_s = DEFAULT_PATIENCE_S, .report = stdout},
    };
    const struct option options[] = {
        {"--plan", .text = &given.plan, .is_required = true},
        {"--hello", .text = &given.hello, .is_required = true},
        {"--owner", .text = &given.owner},
        {"--source", .text = &given.source},
        {"--consumer", .text = &given.consumer},
        {"--streams", .number = &given.streams, 1, SBT_STREAMS},
        {"--place", .number = &given.place, .choices = places},
        {"--protection", .number = &given.settings.protection, .choices = protections},
        {"--placement", .number = &given.placement, .choices = placements},
        {"--threads", .number = &given.engine.threads, 1, ENGINE_MOST_THREADS},
        {"--followers", .number = &given.followers, 0, SBT_MOST_FOLLOWERS},
        {"--memory-kib", .number = &given.memory_kib, 16, 2 << 20},
        {"--pressure-pct", .number = &given.pressure_pct, 0, 100},
        {"--sign-every-ms", .number = &given.settings.sign_every_ms, 0, 3600000},
        {"--patience-s", .number = &given.engine.patience_s, 1, MOST_PATIENCE_S},
        {"--sabotage", .number = &given.sabotage.kind, .choices = sabotage_names},
        {"--sabotage-at", .number = &given.sabotage.spared, 0, UINT32_MAX},
        {"--sabotage-ms", .number = &given.sabotage.delay_ms, 0, 3600000},
        {0},
    };

    options_parse(words, options);
    given.settings.memory_bytes = given.memory_kib << 10;
    given.engine.pressure_bytes = given.settings.memory_bytes / 100 * given.pressure_pct;
    // Natively a call costs nothing, and steps that are apart can go to other threads.
    if (given.followers == UNSET)
        given.followers =
            given.place == IN_TEE || given.engine.threads == 1 ? SBT_MOST_FOLLOWERS : 0;
    // These two look at each step by itself.
    if (given.placement || given.sabotage.kind)
        given.followers = 0;
    given.engine.flow = (struct flow_options){given.placement, given.followers};
    given.sabotage.streams = given.streams;
    if (given.owner)
        read_whole(given.owner, given.settings.owner, SBT_KEY_BYTES, "a key");
    else if (given.settings.protection != SBT_INSECURE)
        refuse("Give --owner, the key for which results are encrypted.");
    return given;
}

void run_engine(char **words)
{
    struct arguments given = parse(words);
    struct sbt_hello hello;
    struct ports ports;
    struct plan plan;
    const char *fault = plan_parse(&plan, given.plan, given.streams);

    if (fault)
        refuse("The plan %s.", fault);
    (given.place == IN_TEE ? tee_start : native_start)(&ports, &given.settings, &hello);

    FILE *file = create(given.hello);

    fwrite(&hello, sizeof(hello), 1, file);
    finish_writing(file, given.hello);
    sockets_bind(&ports, given.source, given.consumer, given.engine.patience_s);
    if (given.sabotage.kind)
        sabotage(&ports, &given.sabotage);
    if ((fault = engine_run(&plan, &ports, &given.engine)))
        sockets_stop_source();
    sockets_close();
    if (fault)
        fail("%s", fault);
}
