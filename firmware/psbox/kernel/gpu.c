// SPDX-License-Identifier: GPL-2.0-only
#include "gpu.h"

#include <linux/dma-fence.h>
#include <linux/job_gate.h>
#include <linux/module.h>

#include "members.h"
#include "metering.h"
#include "turnstile.h"

/* An app that has had a job this recently is preparing its next, and so still competes. */
#define OTHERS_LINGER_NS (50 * NSEC_PER_MSEC)
#define SHARED_POLL_NS (10 * NSEC_PER_MSEC)

static unsigned int gpu_slice_ms = 60, gpu_tail_us = 1500;
module_param(gpu_slice_ms, uint, 0444);
MODULE_PARM_DESC(gpu_slice_ms, "For how long a balloon on the GPU starts jobs, from 1 to 200");
module_param(gpu_tail_us, uint, 0644);
MODULE_PARM_DESC(gpu_tail_us, "For how long the GPU stays powered after a job");

/* A job, from its submission to its end. */
struct ticket {
    struct dma_fence turn; /* signalled once the job may start. Its last reference frees this */
    spinlock_t turn_lock;
    struct list_head node;
    struct dma_fence *finished;
    struct dma_fence_cb on_finished;
    struct psbox *box; /* NULL if it is one of the others' */
    bool is_ready;
};

static void step_work(struct work_struct *work);
static DECLARE_WORK(job_ended, step_work);
static DECLARE_DELAYED_WORK(time_passed, step_work);

/* Guards all below, and the boxes' parts. */
static DEFINE_MUTEX(gpu_lock);
static LIST_HEAD(tickets);
static struct turnstile turnstile;
static s64 powered_until_ns, others_until_ns;

static struct psbox *box_of(struct ledger_entry *entry)
{
    return container_of(entry, struct psbox, gpu.entry);
}

static bool has_jobs(const struct psbox *box)
{
    struct ticket *ticket;

    list_for_each_entry(ticket, &tickets, node)
        if (ticket->box == box)
            return true;
    return false;
}

static bool box_wants(struct ledger_entry *entry)
{
    return has_jobs(box_of(entry)) || test_bit(HARDWARE_GPU, &box_of(entry)->calibrating);
}

static void begin_balloon(struct ledger_entry *entry)
{
    metering_open(box_of(entry), HARDWARE_GPU);
}

static void end_balloon(struct ledger_entry *entry)
{
    metering_close(box_of(entry), HARDWARE_GPU);
}

static const struct turnstile_ops turnstile_ops = {box_wants, begin_balloon, end_balloon};

static void retire(struct ticket *ticket)
{
    list_del(&ticket->node);
    dma_fence_remove_callback(ticket->finished, &ticket->on_finished);
    dma_fence_put(ticket->finished);
    dma_fence_signal(&ticket->turn);
    dma_fence_put(&ticket->turn);
}

/* The GPU's tail counts as work in flight, so that it is metered with the job that caused it. */
static struct turnstile_load survey(s64 time_ns)
{
    struct ticket *ticket, *next;
    bool is_running = false;

    list_for_each_entry_safe(ticket, next, &tickets, node) {
        if (!ticket->box)
            others_until_ns = time_ns + OTHERS_LINGER_NS;
        if (dma_fence_is_signaled(ticket->finished)) {
            powered_until_ns = time_ns + READ_ONCE(gpu_tail_us) * NSEC_PER_USEC;
            retire(ticket);
        } else {
            is_running |= dma_fence_is_signaled(&ticket->turn);
        }
    }
    return (struct turnstile_load){is_running || time_ns < powered_until_ns,
                                   time_ns < others_until_ns ? LEDGER_UNIT_WEIGHT : 0};
}

static void admit_ready_jobs(const struct psbox *box)
{
    struct ticket *ticket;

    list_for_each_entry(ticket, &tickets, node)
        if (ticket->is_ready && ticket->box == box)
            dma_fence_signal(&ticket->turn);
}

static void step_locked(void)
{
    s64 time_ns = now_ns(), look_ns;
    enum turnstile_phase phase = turnstile_step(&turnstile, survey(time_ns), time_ns);

    if (phase == TURNSTILE_SHARED)
        admit_ready_jobs(NULL);
    else if (phase == TURNSTILE_SERVE_BOX)
        admit_ready_jobs(box_of(turnstile.ledger.borrower));

    look_ns = turnstile.wake_ns;
    if (phase == TURNSTILE_SHARED && look_ns != NEVER_NS)
        look_ns = least(look_ns, time_ns + SHARED_POLL_NS);
    else if (phase != TURNSTILE_SHARED && time_ns < powered_until_ns)
        look_ns = least(look_ns, powered_until_ns);
    if (look_ns != NEVER_NS)
        mod_delayed_work(system_highpri_wq, &time_passed, nsecs_to_jiffies(look_ns - time_ns) + 1);
}

static void step_work(struct work_struct *work)
{
    guard(mutex)(&gpu_lock);
    step_locked();
}

/* In the GPU's interrupt handler. */
static void note_finished(struct dma_fence *finished, struct dma_fence_cb *callback)
{
    queue_work(system_highpri_wq, &job_ended);
}

static const char *fence_name(struct dma_fence *turn)
{
    return "psbox";
}

static void free_ticket(struct dma_fence *turn)
{
    dma_fence_free(turn);
    module_put(THIS_MODULE);
}

static const struct dma_fence_ops turn_ops = {
    .get_driver_name = fence_name, .get_timeline_name = fence_name, .release = free_ticket};

/* Only a box that is still on the ledger is known to be there. */
static struct psbox *submitters_box(void)
{
    struct psbox *box = members_box_of(current);

    for (struct ledger_entry *entry = turnstile.ledger.entries; entry; entry = entry->next)
        if (entry != &turnstile.ledger.estate && box_of(entry) == box)
            return box;
    return NULL;
}

static void job_queued(struct dma_fence *finished)
{
    struct ticket *ticket;

    if (!try_module_get(THIS_MODULE))
        return;
    ticket = kzalloc(sizeof(*ticket), GFP_KERNEL | __GFP_NOFAIL);
    spin_lock_init(&ticket->turn_lock);
    dma_fence_init(&ticket->turn, &turn_ops, &ticket->turn_lock, dma_fence_context_alloc(1), 1);
    ticket->finished = dma_fence_get(finished);
    guard(mutex)(&gpu_lock);
    ticket->box = submitters_box();
    list_add_tail(&ticket->node, &tickets);
    dma_fence_add_callback(finished, &ticket->on_finished, note_finished);
}

static struct ticket *ticket_of(const struct dma_fence *finished)
{
    struct ticket *ticket;

    list_for_each_entry(ticket, &tickets, node)
        if (ticket->finished == finished)
            return ticket;
    return NULL;
}

static struct dma_fence *job_ready(struct dma_fence *finished)
{
    struct dma_fence *turn;
    struct ticket *ticket;

    guard(mutex)(&gpu_lock);
    ticket = ticket_of(finished);
    if (!ticket)
        return NULL;
    ticket->is_ready = true;
    turn = dma_fence_get(&ticket->turn);
    step_locked();
    if (!dma_fence_is_signaled(turn))
        return turn;
    dma_fence_put(turn);
    return NULL;
}

static const struct job_gate gate = {.queued = job_queued, .admit = job_ready};

void gpu_add(struct psbox *box)
{
    guard(mutex)(&gpu_lock);
    ledger_advance(&turnstile.ledger, now_ns());
    ledger_add(&turnstile.ledger, &box->gpu.entry);
    step_locked();
}

void gpu_remove(struct psbox *box)
{
    struct ticket *ticket;

    guard(mutex)(&gpu_lock);
    if (turnstile.ledger.borrower == &box->gpu.entry)
        turnstile_abort(&turnstile, now_ns());
    ledger_remove(&turnstile.ledger, &box->gpu.entry);
    list_for_each_entry(ticket, &tickets, node)
        if (ticket->box == box)
            ticket->box = NULL;
    step_locked();
}

bool gpu_is_unfinished(struct psbox *box)
{
    guard(mutex)(&gpu_lock);
    return has_jobs(box) || turnstile.ledger.borrower == &box->gpu.entry;
}

int gpu_module_init(void)
{
    if (gpu_slice_ms < 1 || gpu_slice_ms > 200)
        return -EINVAL;
    turnstile_init(&turnstile, &turnstile_ops, gpu_slice_ms * NSEC_PER_MSEC, now_ns());
    job_gate_set(&gate);
    return 0;
}

void gpu_module_exit(void)
{
    job_gate_set(NULL);
    cancel_work_sync(&job_ended);
    cancel_delayed_work_sync(&time_passed);
}
