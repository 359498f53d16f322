// SPDX-License-Identifier: Apache-2.0
/* What `tc qdisc replace dev INTERFACE root psbox` does, on a board that has no tc. */
#include <errno.h>
#include <linux/pkt_sched.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "commands.h"

#define KIND "psbox"

/* Returns 0 or an errno. */
static int ask_kernel(unsigned int interface, unsigned short type, unsigned short flags)
{
    struct {
        struct nlmsghdr header;
        struct tcmsg where;
        struct rtattr attribute;
        char kind[RTA_ALIGN(sizeof(KIND))];
    } request = {
        .header = {sizeof(request), type, NLM_F_REQUEST | NLM_F_ACK | flags, 0, 0},
        .where = {.tcm_ifindex = (int)interface, .tcm_parent = TC_H_ROOT},
        .attribute = {RTA_LENGTH(sizeof(KIND)), TCA_KIND},
        .kind = KIND,
    };
    struct {
        struct nlmsghdr header;
        struct nlmsgerr outcome;
    } answer;
    int kernel = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);

    if (kernel < 0)
        return errno;
    if (send(kernel, &request, sizeof(request), 0) < 0 ||
        recv(kernel, &answer, sizeof(answer), 0) < 0)
        answer.outcome.error = -errno;
    close(kernel);
    return -answer.outcome.error;
}

static const char *explain(int error)
{
    switch (error) {
    case ENOENT:
    case EINVAL:
        return "The psbox module is not loaded, or not attached there";
    case EBUSY:
        return "Another interface has balloons. Detach that one first";
    case EOPNOTSUPP:
        return "Balloons need an interface with one transmit queue";
    default:
        return strerror(error);
    }
}

static int change(const char *interface, unsigned short type, unsigned short flags)
{
    unsigned int index = if_nametoindex(interface);

    if (index == 0)
        return complain(STATUS_BAD_INPUT, "There is no interface '%s'. `ip link` lists them",
                        interface);
    int error = ask_kernel(index, type, flags);
    return error ? complain(1, "%s: %s", interface, explain(error)) : 0;
}

int attach_command(const char *interface)
{
    return change(interface, RTM_NEWQDISC, NLM_F_CREATE | NLM_F_REPLACE);
}

int detach_command(const char *interface)
{
    return change(interface, RTM_DELQDISC, 0);
}
