// SPDX-License-Identifier: Apache-2.0
#include "network.h"

#include <arpa/inet.h>
#include <err.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define INTERFACES_MAX 64

// Returns false if there is no Ethernet interface.
static bool choose_interface(int fd, struct ifreq *chosen, bool *has_address)
{
    bool found = false;

    *has_address = false;
    for (int index = 1; index <= INTERFACES_MAX; index++) {
        struct ifreq request = {.ifr_ifindex = index};

        if (ioctl(fd, SIOCGIFNAME, &request) || ioctl(fd, SIOCGIFHWADDR, &request) ||
            request.ifr_hwaddr.sa_family != ARPHRD_ETHER ||
            !strncmp(request.ifr_name, "dummy", strlen("dummy")))
            continue;
        if (!found)
            *chosen = request;
        found = true;
        *has_address |= !ioctl(fd, SIOCGIFADDR, &request);
    }
    return found;
}

static bool set_address(int fd, unsigned long which, struct ifreq *request, in_addr_t value)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {value}};

    memcpy(&request->ifr_addr, &address, sizeof(address));
    return !ioctl(fd, which, request);
}

static bool bring_up(int fd, struct ifreq *request)
{
    if (ioctl(fd, SIOCGIFFLAGS, request))
        return false;
    request->ifr_flags |= IFF_UP;
    return !ioctl(fd, SIOCSIFFLAGS, request);
}

void network_ensure_address(const char *cidr)
{
    char dotted[INET_ADDRSTRLEN];
    unsigned prefix;
    struct in_addr address;
    struct ifreq interface;
    bool has_address;

    if (sscanf(cidr, "%15[0-9.]/%2u", dotted, &prefix) != 2 || prefix < 1 || prefix > 32 ||
        inet_pton(AF_INET, dotted, &address) != 1)
        errx(EXIT_FAILURE, "'%s' is not an address such as 10.0.2.15/24", cidr);

    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    if (fd < 0)
        err(EXIT_FAILURE, "this kernel has no IPv4");
    if (!choose_interface(fd, &interface, &has_address))
        errx(EXIT_FAILURE, "the board has no Ethernet interface; is its driver in the image?");
    if (!has_address &&
        !(set_address(fd, SIOCSIFADDR, &interface, address.s_addr) &&
          set_address(fd, SIOCSIFNETMASK, &interface, htonl(~0u << (32 - prefix))) &&
          bring_up(fd, &interface)))
        err(EXIT_FAILURE, "cannot give %s to %s", cidr, interface.ifr_name);
    close(fd);
}
