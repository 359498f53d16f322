// SPDX-License-Identifier: GPL-2.0-only
/*
 * The virtual board's radio, as `radio0`. The model is devices/radio.py.
 *
 * A virtual board has no network around it, so the far end of the link is an interface of the same
 * kernel, `peer0`. What the radio has sent arrives there; what is sent from there arrives at once.
 */
#include "board_radio.h"

#include <linux/etherdevice.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <net/inet_sock.h>

#define CREATE_TRACE_POINTS
#include "board_radio_trace.h"

#define RADIO_SEND 0x00
#define RADIO_FINISHED 0x04
#define RADIO_TAIL_US 0x08
#define RADIO_QUEUE_FRAMES 8

struct radio {
    void __iomem *registers;
    struct net_device *near, *far;
    struct tasklet_struct delivery;
    spinlock_t lock;
    u32 sent, finished, delivered; /* counts of frames */
    struct sk_buff *on_air[RADIO_QUEUE_FRAMES];
};

static struct radio *radio_of(struct net_device *device)
{
    return *(struct radio **)netdev_priv(device);
}

static netdev_tx_t send_from_near(struct sk_buff *frame, struct net_device *near)
{
    struct radio *radio = radio_of(near);
    struct sock *socket = skb_to_full_sk(frame);
    kuid_t owner = socket && sk_fullsock(socket) ? socket->sk_uid : GLOBAL_ROOT_UID;

    skb_orphan(frame);
    dev_sw_netstats_tx_add(near, 1, frame->len);
    guard(spinlock)(&radio->lock);
    trace_radio_send(radio->sent, frame->len, __kuid_val(owner));
    radio->on_air[radio->sent++ % RADIO_QUEUE_FRAMES] = frame;
    netdev_sent_queue(near, frame->len);
    if (radio->sent - radio->delivered == RADIO_QUEUE_FRAMES)
        netif_stop_queue(near);
    writel(frame->len, radio->registers + RADIO_SEND);
    return NETDEV_TX_OK;
}

static netdev_tx_t send_from_far(struct sk_buff *frame, struct net_device *far)
{
    dev_sw_netstats_tx_add(far, 1, frame->len);
    dev_forward_skb(radio_of(far)->near, frame);
    return NETDEV_TX_OK;
}

static irqreturn_t note_finished(int irq, void *cookie)
{
    struct radio *radio = cookie;
    u32 finished = readl(radio->registers + RADIO_FINISHED);

    for (u32 frame = radio->finished; frame != finished; frame++)
        trace_radio_done(frame);
    WRITE_ONCE(radio->finished, finished);
    tasklet_schedule(&radio->delivery);
    return IRQ_HANDLED;
}

static void deliver(struct tasklet_struct *tasklet)
{
    struct radio *radio = from_tasklet(radio, tasklet, delivery);

    guard(spinlock)(&radio->lock);
    while (radio->delivered != READ_ONCE(radio->finished)) {
        struct sk_buff *frame = radio->on_air[radio->delivered++ % RADIO_QUEUE_FRAMES];

        netdev_completed_queue(radio->near, 1, frame->len);
        dev_forward_skb(radio->far, frame);
        netif_wake_queue(radio->near);
    }
}

static const struct net_device_ops near_operations = {.ndo_start_xmit = send_from_near};
static const struct net_device_ops far_operations = {.ndo_start_xmit = send_from_far};

u32 board_radio_tail_us(struct net_device *device)
{
    if (device->netdev_ops != &near_operations)
        return 0;
    return readl(radio_of(device)->registers + RADIO_TAIL_US);
}
EXPORT_SYMBOL_GPL(board_radio_tail_us);

void board_radio_set_tail_us(struct net_device *device, u32 tail_us)
{
    if (device->netdev_ops == &near_operations)
        writel(tail_us, radio_of(device)->registers + RADIO_TAIL_US);
}
EXPORT_SYMBOL_GPL(board_radio_set_tail_us);

static struct net_device *make_interface(struct device *parent, struct radio *radio,
                                         const char *name, const struct net_device_ops *operations)
{
    struct net_device *device = devm_alloc_etherdev(parent, sizeof(radio));

    if (!device)
        return NULL;
    *(struct radio **)netdev_priv(device) = radio;
    strscpy(device->name, name);
    device->netdev_ops = operations;
    device->pcpu_stat_type = NETDEV_PCPU_STAT_TSTATS;
    eth_hw_addr_random(device);
    SET_NETDEV_DEV(device, parent);
    return device;
}

static int board_radio_probe(struct platform_device *platform)
{
    struct device *parent = &platform->dev;
    struct radio *radio = devm_kzalloc(parent, sizeof(*radio), GFP_KERNEL);
    int irq = platform_get_irq(platform, 0);
    int error;

    if (!radio || irq < 0)
        return radio ? irq : -ENOMEM;
    tasklet_setup(&radio->delivery, deliver);
    spin_lock_init(&radio->lock);
    radio->registers = devm_platform_ioremap_resource(platform, 0);
    if (IS_ERR(radio->registers))
        return PTR_ERR(radio->registers);
    radio->near = make_interface(parent, radio, "radio%d", &near_operations);
    radio->far = make_interface(parent, radio, "peer%d", &far_operations);
    if (!radio->near || !radio->far)
        return -ENOMEM;
    radio->far->priv_flags |= IFF_NO_QUEUE;

    error = devm_request_irq(parent, irq, note_finished, 0, "radio", radio);
    error = error ?: devm_register_netdev(parent, radio->far);
    error = error ?: devm_register_netdev(parent, radio->near);
    /* Both streams stay busy only if frames are waiting behind them. */
    netdev_queue_set_dql_min_limit(netdev_get_tx_queue(radio->near, 0), 4 * ETH_FRAME_LEN);
    return error;
}

static const struct of_device_id board_radio_ids[] = {{.compatible = "boardyard,radio"}, {}};
MODULE_DEVICE_TABLE(of, board_radio_ids);

static struct platform_driver board_radio_driver = {
    .probe = board_radio_probe,
    .driver = {.name = "board-radio",
               .of_match_table = board_radio_ids,
               .suppress_bind_attrs = true},
};

/* With no exit, it cannot be unloaded while frames are on the air. */
static int __init board_radio_init(void)
{
    return platform_driver_register(&board_radio_driver);
}
module_init(board_radio_init);

MODULE_DESCRIPTION("The virtual board's radio");
MODULE_LICENSE("GPL");
