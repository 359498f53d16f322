// SPDX-License-Identifier: Apache-2.0
#include "engine.h"

#include <inttypes.h>
#include <pthread.h>

#include "../linux/clock.h"
#include "../linux/failure.h"

#define FLUSH_EVERY_US 1000000
#define RECEIVE_TIMEOUT_MS 100

struct tally {
    int64_t started_us; // at the first frame
    uint64_t events;
    uint64_t calls;
    uint64_t refused_frames;
    uint64_t shortages; // calls that found too little memory
    uint64_t pauses;    // batches that waited for the pressure to fall
    uint64_t used_bytes_sum;
    uint32_t peak_bytes;
};

enum inlet { INLET_EMPTY, INLET_BUSY, INLET_FULL, INLET_PAUSED, INLET_LACKS_MEMORY };

struct engine {
    const struct ports *ports;
    const struct engine_options *options;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct flow flow;
    struct tally tally;
    uint32_t running;
    uint32_t used_bytes;
    bool is_short; // of memory. Calls then go one by one, so that none fails for another's sake
    int64_t heard_us;
    int64_t published_us;
    enum inlet inlet;
    struct arrival arrival; // belongs to the thread that made the inlet busy
    char failure[200];

    pthread_mutex_t publishing; // keeps messages in their order
    _Alignas(struct sbt_message) uint8_t message[SBT_MOST_MESSAGE_BYTES];
    _Atomic bool lost_consumer;
};

static void give_up(struct engine *engine, const char *reason)
{
    if (!engine->failure[0])
        snprintf(engine->failure, sizeof(engine->failure), "%s", reason);
}

static bool may_make_a_message(const struct sbt_request *request)
{
    uint32_t count = request->follower_count;
    enum sbt_op op = count ? request->followers[count - 1].op : request->op;

    return op == SBT_EGRESS || op == SBT_FLUSH || op == SBT_FINISH;
}

static void publish_no_lock(struct engine *engine, const struct sbt_request *request,
                            struct sbt_reply *reply)
{
    pthread_mutex_lock(&engine->publishing);
    engine->ports->invoke(request, reply, engine->message, sizeof(engine->message));
    if (reply->message_bytes && !engine->lost_consumer &&
        !engine->ports->publish(engine->message, reply->message_bytes))
        engine->lost_consumer = true;
    pthread_mutex_unlock(&engine->publishing);
}

static void invoke_no_lock(struct engine *engine, const struct sbt_request *request,
                           struct sbt_reply *reply)
{
    do {
        if (may_make_a_message(request))
            publish_no_lock(engine, request, reply);
        else if (request->op == SBT_INGEST)
            engine->ports->invoke(request, reply, engine->arrival.events, engine->arrival.size);
        else
            engine->ports->invoke(request, reply, NULL, 0);
        if (reply->status == SBT_LOG_FULL)
            publish_no_lock(engine, &(struct sbt_request){.op = SBT_FLUSH}, &(struct sbt_reply){0});
    } while (reply->status == SBT_LOG_FULL || reply->more_rows);
}

static void end_shortage(struct engine *engine)
{
    struct task *task;

    engine->is_short = false;
    if (engine->inlet == INLET_LACKS_MEMORY)
        engine->inlet = INLET_FULL;
    TAILQ_FOREACH(task, &engine->flow.tasks, link)
        task->lacks_memory = false;
}

// Returns whether it lacked memory although it ran alone. Then only another call's success can
// help.
static bool call(struct engine *engine, const struct sbt_request *request, struct sbt_reply *reply)
{
    bool is_alone = engine->is_short;
    uint64_t events_before = engine->tally.events;

    engine->running++;
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
    invoke_no_lock(engine, request, reply);
    pthread_mutex_lock(&engine->lock);
    engine->running--;
    // The reply may be older than a batch that another thread has taken in meanwhile.
    if (engine->tally.events == events_before || reply->used_bytes > engine->used_bytes)
        engine->used_bytes = reply->used_bytes;
    engine->tally.calls++;
    engine->tally.used_bytes_sum += reply->used_bytes;
    if (reply->peak_bytes > engine->tally.peak_bytes)
        engine->tally.peak_bytes = reply->peak_bytes;
    if (reply->message_bytes)
        engine->published_us = now_us();
    if (engine->lost_consumer)
        give_up(engine, "The consumer takes no more results.");
    if (reply->status == SBT_NO_MEMORY) {
        engine->tally.shortages++;
        engine->is_short = true;
    } else if (is_alone) {
        end_shortage(engine);
    }
    return is_alone && reply->status == SBT_NO_MEMORY;
}

static void run_task(struct engine *engine, struct task *task, const struct sbt_request *request)
{
    struct sbt_reply reply;
    char reason[sizeof(engine->failure)];

    task->is_running = true;
    task->lacks_memory = call(engine, request, &reply);
    task->is_running = false;
    if (reply.status == SBT_OK) {
        if (flow_ends_window(&engine->flow, task, &reply))
            fprintf(engine->options->report, "{\"window\": %u, \"delay_us\": %" PRId64 "}\n",
                    task->window->number, now_us() - task->window->closed_us);
        flow_complete(&engine->flow, task, &reply);
    } else if (reply.status != SBT_NO_MEMORY) {
        snprintf(reason, sizeof(reason), "The data plane refused %s: %s.", op_name(request->op),
                 reply.status == SBT_OVERFLOW ? "a sum or a count is too large"
                                              : "its inputs or arguments do not suit it");
        give_up(engine, reason);
    }
}

static void receive(struct engine *engine)
{
    engine->inlet = INLET_BUSY;
    pthread_mutex_unlock(&engine->lock);
    bool has_come = engine->ports->receive(&engine->arrival, RECEIVE_TIMEOUT_MS);

    pthread_mutex_lock(&engine->lock);
    engine->inlet = has_come ? INLET_FULL : INLET_EMPTY;
    if (has_come && !engine->tally.started_us)
        engine->tally.started_us = now_us();
    if (!has_come && now_us() - engine->heard_us > engine->options->patience_s * 1000000LL)
        give_up(engine, "The source fell silent before its stream had ended.");
}

static void ingest(struct engine *engine)
{
    const struct sbt_request request = flow_ingest(&engine->flow, &engine->arrival.frame);
    const struct sbt_frame *frame = &request.frame;
    struct sbt_reply reply;

    engine->inlet = INLET_BUSY;

    bool lacks_memory = call(engine, &request, &reply);

    if (reply.status == SBT_NO_MEMORY) {
        engine->inlet = lacks_memory ? INLET_LACKS_MEMORY : INLET_FULL;
        return;
    }
    engine->ports->acknowledge();
    engine->inlet = INLET_EMPTY;
    engine->heard_us = now_us();
    if (reply.status != SBT_OK) {
        engine->tally.refused_frames++;
    } else if (frame->stream >= engine->flow.plan->streams) {
        give_up(engine, "The source sends two streams, but the pipeline takes one.");
    } else if (frame->fields) {
        engine->tally.events += frame->value;
        flow_add_batch(&engine->flow, frame->stream, &reply);
    } else {
        flow_add_watermark(&engine->flow, frame->stream, frame->value, engine->heard_us);
    }
}

// Back-pressure: a batch that is not taken in is not acknowledged, and so the source waits.
static bool may_ingest(struct engine *engine)
{
    if (engine->inlet != INLET_FULL && engine->inlet != INLET_PAUSED)
        return false;
    if (!engine->arrival.frame.fields || TAILQ_EMPTY(&engine->flow.tasks) ||
        (!engine->is_short &&
         engine->used_bytes + engine->arrival.size <= engine->options->pressure_bytes))
        return true;
    engine->tally.pauses += engine->inlet == INLET_FULL;
    engine->inlet = INLET_PAUSED;
    return false;
}

static bool has_ended(const struct engine *engine)
{
    return flow_watermark(&engine->flow) == SBT_END_OF_TIME;
}

// False if there is nothing to do until another thread is done.
static bool do_something(struct engine *engine)
{
    struct sbt_request request;
    struct task *task;

    if (engine->is_short && engine->running)
        return false;
    if (now_us() - engine->published_us > FLUSH_EVERY_US) {
        engine->published_us = now_us();
        call(engine, &(struct sbt_request){.op = SBT_FLUSH}, &(struct sbt_reply){0});
    } else if ((task = flow_next(&engine->flow, &request))) {
        run_task(engine, task, &request);
    } else if (may_ingest(engine)) {
        ingest(engine);
    } else if (engine->inlet == INLET_EMPTY && !has_ended(engine)) {
        receive(engine);
    } else if (!engine->running && engine->inlet != INLET_BUSY) {
        give_up(engine,
                "What the open windows must keep does not fit into the data plane's memory, or "
                "into its 2,048 uArrays. Give it more memory, or have fewer events and "
                "windows open at once.");
    } else {
        return false;
    }
    return true;
}

static void *work(void *argument)
{
    struct engine *engine = argument;

    pthread_mutex_lock(&engine->lock);
    while (!engine->failure[0] && !(has_ended(engine) && TAILQ_EMPTY(&engine->flow.tasks)))
        if (!do_something(engine))
            pthread_cond_wait(&engine->changed, &engine->lock);
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
    return NULL;
}

static void report(const struct tally *tally, FILE *file)
{
    fprintf(file,
            "{\"events\": %" PRIu64 ", \"elapsed_us\": %" PRId64 ", \"calls\": %" PRIu64
            ", \"refused_frames\": %" PRIu64 ", \"shortages\": %" PRIu64 ", \"pauses\": %" PRIu64
            ", \"mean_bytes\": %" PRIu64 ", \"peak_bytes\": %u}\n",
            tally->events, tally->started_us ? now_us() - tally->started_us : 0, tally->calls,
            tally->refused_frames, tally->shortages, tally->pauses,
            tally->used_bytes_sum / tally->calls, tally->peak_bytes);
}

const char *engine_run(const struct plan *plan, const struct ports *ports,
                       const struct engine_options *options)
{
    static struct engine engine = {
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .publishing = PTHREAD_MUTEX_INITIALIZER,
    };
    pthread_t helpers[ENGINE_MOST_THREADS];

    engine.ports = ports;
    engine.options = options;
    engine.heard_us = engine.published_us = now_us();
    flow_init(&engine.flow, plan, options->flow);
    for (uint32_t n = 1; n < options->threads; n++)
        if (pthread_create(&helpers[n], NULL, work, &engine))
            fail("Thread %u cannot start.", n + 1);
    work(&engine);
    for (uint32_t n = 1; n < options->threads; n++)
        pthread_join(helpers[n], NULL);

    pthread_mutex_lock(&engine.lock);
    call(&engine, &(struct sbt_request){.op = SBT_FINISH}, &(struct sbt_reply){0});
    pthread_mutex_unlock(&engine.lock);
    report(&engine.tally, options->report);
    return engine.failure[0] ? engine.failure : NULL;
}
