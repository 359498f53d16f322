// SPDX-License-Identifier: GPL-2.0-only
#include "net.h"

#include <linux/module.h>
#include <net/pkt_sched.h>

#include "board_radio.h"
#include "metering.h"
#include "senders.h"
#include "turnstile.h"

/* Drivers say nothing when their last packet is done, so the discipline has to look. */
#define DRAIN_POLL_NS (700 * NSEC_PER_USEC)
#define SHARED_POLL_NS (10 * NSEC_PER_MSEC)
/* A packet that has left us and has not reached the driver by then was dropped on the way. */
#define HANDOVER_LIMIT_NS (50 * NSEC_PER_MSEC)
#define QUEUE_PACKETS 256

static unsigned int net_slice_ms = 60;
module_param(net_slice_ms, uint, 0444);
MODULE_PARM_DESC(net_slice_ms, "The longest balloon on the network, from 1 to 200");

/* Guards this, the boxes' parts and senders.c. It nests inside the discipline's own lock. */
static DEFINE_SPINLOCK(net_lock);
static struct {
    struct Qdisc *qdisc; /* NULL while no interface has the discipline */
    struct qdisc_watchdog watchdog;
    struct turnstile turnstile;
    struct sk_buff_head others;
    s64 others_tail_end_ns;
    s64 own_tail_end_ns; /* the borrower's, or 0 if the radio has to be asked */
    bool in_flight;
    s64 handed_ns;
    unsigned int taken_at_handover;
} net;

#define for_each_box(box)                                                                          \
    for (struct ledger_entry *entry = net.turnstile.ledger.entries;                                \
         entry != &net.turnstile.ledger.estate && (box = box_of(entry)); entry = entry->next)

static struct psbox *box_of(struct ledger_entry *entry)
{
    return container_of(entry, struct psbox, net.entry);
}

static bool is_in_balloon(const struct ledger_entry *entry)
{
    return entry == net.turnstile.ledger.borrower && net.turnstile.phase != TURNSTILE_DRAIN_OTHERS;
}

static s64 tail_end_ns(void)
{
    return now_ns() + board_radio_tail_us(qdisc_dev(net.qdisc)) * NSEC_PER_USEC;
}

static bool box_wants(struct ledger_entry *entry)
{
    struct psbox *box = box_of(entry);

    if (!skb_queue_empty(&box->net.queue) || test_bit(HARDWARE_NET, &box->calibrating))
        return true;
    if (!is_in_balloon(entry))
        return box->net.tail_us != 0;
    if (net.in_flight)
        return true;
    net.own_tail_end_ns = net.own_tail_end_ns ?: tail_end_ns();
    return now_ns() < net.own_tail_end_ns;
}

static void begin_balloon(struct ledger_entry *entry)
{
    net.others_tail_end_ns = tail_end_ns();
    net.own_tail_end_ns = 0;
    board_radio_set_tail_us(qdisc_dev(net.qdisc), box_of(entry)->net.tail_us);
    metering_open(box_of(entry), HARDWARE_NET);
}

/* A box's tail stands still between its balloons, so that all of it is metered in them. */
static void end_balloon(struct ledger_entry *entry)
{
    struct net_device *device = qdisc_dev(net.qdisc);

    box_of(entry)->net.tail_us = board_radio_tail_us(device);
    metering_close(box_of(entry), HARDWARE_NET);
    board_radio_set_tail_us(device, most(net.others_tail_end_ns - now_ns(), 0) / NSEC_PER_USEC);
}

static const struct turnstile_ops turnstile_ops = {box_wants, begin_balloon, end_balloon};

static bool is_in_flight(s64 time_ns)
{
    const struct dql *bytes = &net.qdisc->dev_queue->dql;
    unsigned int taken = READ_ONCE(bytes->num_queued);

    return taken != READ_ONCE(bytes->num_completed) ||
           (taken == net.taken_at_handover && time_ns - net.handed_ns < HANDOVER_LIMIT_NS);
}

static s64 next_look_ns(enum turnstile_phase phase, s64 time_ns)
{
    if (phase == TURNSTILE_SHARED)
        return net.turnstile.wake_ns == NEVER_NS
                   ? NEVER_NS
                   : least(net.turnstile.wake_ns, time_ns + SHARED_POLL_NS);
    if (net.in_flight)
        return time_ns + DRAIN_POLL_NS;
    return least(net.turnstile.wake_ns, most(net.own_tail_end_ns, time_ns + DRAIN_POLL_NS));
}

static struct sk_buff *take_from_others(s64 time_ns)
{
    struct sk_buff *packet = __skb_dequeue(&net.others);

    if (packet)
        senders_note_sent(packet, time_ns);
    return packet;
}

static void give_to_others(struct sk_buff *packet)
{
    senders_note_queued(packet, now_ns());
    __skb_queue_tail(&net.others, packet);
}

static struct sk_buff *psbox_dequeue(struct Qdisc *qdisc)
{
    struct sk_buff *packet = NULL;
    enum turnstile_phase phase;
    s64 time_ns, look_ns;

    guard(spinlock)(&net_lock);
    time_ns = now_ns();
    net.in_flight = is_in_flight(time_ns);
    phase = turnstile_step(
        &net.turnstile,
        (struct turnstile_load){net.in_flight, senders_count_flows(time_ns) * LEDGER_UNIT_WEIGHT},
        time_ns);
    if (phase == TURNSTILE_SHARED)
        packet = take_from_others(time_ns);
    else if (phase == TURNSTILE_SERVE_BOX)
        packet = __skb_dequeue(&box_of(net.turnstile.ledger.borrower)->net.queue);

    if (packet) {
        net.in_flight = true;
        net.handed_ns = time_ns;
        net.taken_at_handover = READ_ONCE(qdisc->dev_queue->dql.num_queued);
        net.own_tail_end_ns = 0;
        qdisc->q.qlen--;
        qdisc_qstats_backlog_dec(qdisc, packet);
        qdisc_bstats_update(qdisc, packet);
    } else if ((look_ns = next_look_ns(phase, time_ns)) != NEVER_NS) {
        qdisc_watchdog_schedule_ns(&net.watchdog, ktime_get_ns() + (look_ns - time_ns));
    }
    return packet;
}

static int psbox_enqueue(struct sk_buff *packet, struct Qdisc *qdisc, struct sk_buff **to_free)
{
    struct psbox *box;

    guard(spinlock)(&net_lock);
    box = senders_box_of(packet);
    if (skb_queue_len(box ? &box->net.queue : &net.others) >= QUEUE_PACKETS)
        return qdisc_drop(packet, qdisc, to_free);
    if (box)
        __skb_queue_tail(&box->net.queue, packet);
    else
        give_to_others(packet);
    qdisc->q.qlen++;
    qdisc_qstats_backlog_inc(qdisc, packet);
    return NET_XMIT_SUCCESS;
}

static void psbox_reset(struct Qdisc *qdisc)
{
    struct sk_buff_head dropped;
    struct sk_buff *packet;
    struct psbox *box;

    if (qdisc != READ_ONCE(net.qdisc))
        return;
    __skb_queue_head_init(&dropped);
    scoped_guard(spinlock_bh, &net_lock) {
        turnstile_abort(&net.turnstile, now_ns());
        while ((packet = take_from_others(now_ns())))
            __skb_queue_tail(&dropped, packet);
        for_each_box(box) {
            skb_queue_splice_init(&box->net.queue, &dropped);
            metering_fail(box, -ENETDOWN);
        }
    }
    __skb_queue_purge(&dropped);
}

static int psbox_init(struct Qdisc *qdisc, struct nlattr *options, struct netlink_ext_ack *ack)
{
    if (qdisc->parent != TC_H_ROOT || qdisc_dev(qdisc)->num_tx_queues != 1) {
        NL_SET_ERR_MSG(ack, "psbox goes at the root of an interface with one queue");
        return -EOPNOTSUPP;
    }
    guard(spinlock_bh)(&net_lock);
    if (net.qdisc) {
        NL_SET_ERR_MSG(ack, "psbox is on an interface already");
        return -EBUSY;
    }
    qdisc_watchdog_init(&net.watchdog, qdisc);
    net.qdisc = qdisc;
    return 0;
}

static void psbox_destroy(struct Qdisc *qdisc)
{
    if (qdisc != READ_ONCE(net.qdisc))
        return;
    qdisc_watchdog_cancel(&net.watchdog);
    guard(spinlock_bh)(&net_lock);
    net.qdisc = NULL;
}

static struct Qdisc_ops psbox_qdisc_ops = {
    .id = "psbox",
    .enqueue = psbox_enqueue,
    .dequeue = psbox_dequeue,
    .peek = qdisc_peek_dequeued,
    .init = psbox_init,
    .reset = psbox_reset,
    .destroy = psbox_destroy,
    .owner = THIS_MODULE,
};

static bool is_up(void)
{
    return net.qdisc && netif_running(qdisc_dev(net.qdisc)) && netif_oper_up(qdisc_dev(net.qdisc));
}

/* The RTNL lock keeps the discipline from being taken down while it is scheduled. */
int net_add(struct psbox *box)
{
    int error = 0;

    rtnl_lock();
    if (is_up()) {
        scoped_guard(spinlock_bh, &net_lock) {
            __skb_queue_head_init(&box->net.queue);
            ledger_advance(&net.turnstile.ledger, now_ns());
            ledger_add(&net.turnstile.ledger, &box->net.entry);
            __netif_schedule(net.qdisc);
        }
    } else {
        error = -ENETDOWN;
    }
    rtnl_unlock();
    return error;
}

void net_remove(struct psbox *box)
{
    struct sk_buff *packet;

    rtnl_lock();
    scoped_guard(spinlock_bh, &net_lock) {
        if (net.turnstile.ledger.borrower == &box->net.entry)
            turnstile_abort(&net.turnstile, now_ns());
        ledger_remove(&net.turnstile.ledger, &box->net.entry);
        senders_forget(box);
        while ((packet = __skb_dequeue(&box->net.queue)))
            give_to_others(packet);
        if (is_up())
            __netif_schedule(net.qdisc);
    }
    rtnl_unlock();
}

bool net_is_unfinished(struct psbox *box)
{
    guard(spinlock_bh)(&net_lock);
    return !skb_queue_empty(&box->net.queue) || box->net.tail_us || is_in_balloon(&box->net.entry);
}

int net_module_init(void)
{
    if (net_slice_ms < 1 || net_slice_ms > 200)
        return -EINVAL;
    __skb_queue_head_init(&net.others);
    turnstile_init(&net.turnstile, &turnstile_ops, net_slice_ms * NSEC_PER_MSEC, now_ns());
    return register_qdisc(&psbox_qdisc_ops);
}

void net_module_exit(void)
{
    unregister_qdisc(&psbox_qdisc_ops);
}
