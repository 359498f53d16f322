// SPDX-License-Identifier: GPL-2.0-only
#include "senders.h"

#include <net/sock.h>

#include "members.h"

#define KNOWN_SOCKETS 128
#define FLOWS 32
/* A flow that waits for an acknowledgement has not stopped competing. */
#define FLOW_LINGERS_NS (30 * NSEC_PER_MSEC)

/* Only compared, as the socket may be gone. Its hash tells it from the next at its address. */
struct known_socket {
    const struct sock *socket;
    unsigned int hash;
    struct psbox *box;
};

struct flow {
    unsigned int waiting;
    s64 active_ns;
};

static struct known_socket sockets[KNOWN_SOCKETS];
static unsigned int sockets_learnt;
static struct flow flows[FLOWS];

static struct known_socket *find_socket(const struct sock *socket)
{
    for (unsigned int i = 0; i < min(sockets_learnt, KNOWN_SOCKETS); i++)
        if (sockets[i].socket == socket && sockets[i].hash == socket->sk_hash)
            return &sockets[i];
    return NULL;
}

/* TCP sends most packets from timers and interrupts, but a socket's first from its own process. */
struct psbox *senders_box_of(const struct sk_buff *packet)
{
    struct known_socket *known;
    struct psbox *box;

    if (!packet->sk)
        return NULL;
    known = find_socket(packet->sk);
    if (!in_task() || (current->flags & PF_KTHREAD))
        return known ? known->box : NULL;

    box = members_box_of(current);
    if (box && !(box->insulated && box_has(box, HARDWARE_NET)))
        box = NULL;
    if (box && !known)
        known = &sockets[sockets_learnt++ % KNOWN_SOCKETS];
    if (known)
        *known = (struct known_socket){packet->sk, packet->sk->sk_hash, box};
    return box;
}

void senders_forget(const struct psbox *box)
{
    for (unsigned int i = 0; i < KNOWN_SOCKETS; i++)
        if (sockets[i].box == box)
            sockets[i] = (struct known_socket){0};
}

static struct flow *touch_flow(struct sk_buff *packet, s64 time_ns)
{
    struct flow *flow = &flows[skb_get_hash(packet) % FLOWS];

    flow->active_ns = time_ns;
    return flow;
}

void senders_note_queued(struct sk_buff *packet, s64 time_ns)
{
    touch_flow(packet, time_ns)->waiting++;
}

void senders_note_sent(struct sk_buff *packet, s64 time_ns)
{
    touch_flow(packet, time_ns)->waiting--;
}

unsigned int senders_count_flows(s64 time_ns)
{
    unsigned int count = 0;

    for (unsigned int i = 0; i < FLOWS; i++)
        count += flows[i].waiting || time_ns - flows[i].active_ns < FLOW_LINGERS_NS;
    return count;
}
