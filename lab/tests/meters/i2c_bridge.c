// SPDX-License-Identifier: Apache-2.0
// Gives a board an I2C bus with power monitors on it, for the kernel's real drivers to find. It
// plays an i2c-tiny-usb adapter to the kernel's USB/IP host, over a socket pair.
//
// Behind every chip is a 12 V rail with 10 mV across its shunt, or 30 mV while /tmp/busy exists.
#include <arpa/inet.h>
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define BUS_UV 12000000
#define LTC4151_ADDRESS 0x67 // any other is an INA226

enum { USBIP_SUBMIT = 1, USBIP_REPLY = 2, USBIP_IN = 1 };
enum { USB_VENDOR = 0x40, USB_GET_DESCRIPTOR = 6, USB_DEVICE = 1, USB_CONFIGURATION = 2 };
enum { TINY_GET_FUNCTIONS = 1, TINY_GET_STATUS = 3, TINY_TRANSFER = 4, TINY_ACK = 1 };
enum { INA_SHUNT = 1, INA_BUS, INA_POWER, INA_CURRENT, INA_CALIBRATION };

struct packet {
    uint32_t command, sequence, device, direction, endpoint;
    uint32_t flags_or_status, length, unused[3];
    struct {
        uint8_t type, request;
        uint16_t value, index, length;
    } setup;
    uint8_t data[256];
};

#define HEADER_BYTES 48

static const uint8_t device[] = {18,   1,    0x10, 1, 0xff, 0, 0, 64, 0x03,
                                 0x04, 0x31, 0xc6, 5, 1,    0, 0, 0,  1};
static const uint8_t configuration[] = {9, 2, 18, 0, 1, 1, 0, 0x80, 5, 9, 4, 0, 0, 0, 0, 0, 0, 0};
static const uint8_t functions[] = {0x09, 0x00, 0xff, 0x0e}; // plain I2C, and SMBus on top of it

static struct {
    uint8_t pointer;
    uint16_t written[256];
} chips[128];

static int shunt_uv(void)
{
    return access("/tmp/busy", F_OK) ? 10000 : 30000;
}

static unsigned ina226_register(const uint16_t *written, uint8_t number)
{
    unsigned shunt = shunt_uv() * 2 / 5, bus = BUS_UV / 1250;
    unsigned current = shunt * written[INA_CALIBRATION] / 2048;
    const unsigned results[] = {[INA_SHUNT] = shunt,
                                [INA_BUS] = bus,
                                [INA_POWER] = current * bus / 20000,
                                [INA_CURRENT] = current};

    return number >= INA_SHUNT && number <= INA_CURRENT ? results[number] : written[number];
}

// Twelve bits each, in pairs of registers: the shunt's voltage, then the rail's.
static uint8_t ltc4151_register(uint8_t number)
{
    unsigned value = (number < 2 ? shunt_uv() / 20 : BUS_UV / 25000) << 4;

    return number % 2 ? value : value >> 8;
}

static void transfer(struct packet *packet, size_t length)
{
    unsigned address = packet->setup.index % 128;
    uint8_t *data = packet->data;

    if (ntohl(packet->direction) != USBIP_IN) {
        chips[address].pointer = data[0];
        if (length == 3)
            chips[address].written[data[0]] = data[1] << 8 | data[2];
    } else if (address == LTC4151_ADDRESS) {
        data[0] = ltc4151_register(chips[address].pointer);
    } else {
        unsigned value = ina226_register(chips[address].written, chips[address].pointer);
        data[0] = value >> 8;
        data[1] = value;
    }
}

static size_t reply_with(struct packet *packet, const void *bytes, size_t size, size_t wanted)
{
    memcpy(packet->data, bytes, size);
    return size < wanted ? size : wanted;
}

// Returns how many bytes were taken or are to be given.
static size_t serve(struct packet *packet, size_t length)
{
    uint8_t request = packet->setup.request, descriptor = packet->setup.value >> 8;

    if (!(packet->setup.type & USB_VENDOR)) {
        if (request == USB_GET_DESCRIPTOR && descriptor == USB_DEVICE)
            return reply_with(packet, device, sizeof(device), length);
        if (request == USB_GET_DESCRIPTOR && descriptor == USB_CONFIGURATION)
            return reply_with(packet, configuration, sizeof(configuration), length);
        return 0;
    }
    if (request == TINY_GET_FUNCTIONS)
        return reply_with(packet, functions, sizeof(functions), length);
    if (request == TINY_GET_STATUS)
        return reply_with(packet, &(uint8_t){TINY_ACK}, 1, length);
    if (request >= TINY_TRANSFER)
        transfer(packet, length);
    return length;
}

int main(void)
{
    int ends[2];
    struct packet packet;
    FILE *attach = fopen("/sys/devices/platform/vhci_hcd.0/attach", "w");

    if (!attach || socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
        err(1, "cannot reach the USB/IP host");
    fprintf(attach, "0 %d 1 2", ends[1]); // port 0, device 1, full speed
    if (fclose(attach) || daemon(0, 0))
        err(1, "cannot attach");

    while (recv(ends[0], &packet, HEADER_BYTES, MSG_WAITALL) == HEADER_BYTES) {
        uint32_t command = ntohl(packet.command);
        size_t length = command == USBIP_SUBMIT ? ntohl(packet.length) : 0;
        int inward = ntohl(packet.direction) == USBIP_IN;

        if (length > sizeof(packet.data))
            return 1;
        if (length && !inward)
            recv(ends[0], packet.data, length, MSG_WAITALL);
        length = command == USBIP_SUBMIT ? serve(&packet, length) : 0;
        packet.command = htonl(command + USBIP_REPLY);
        packet.flags_or_status = 0;
        packet.length = htonl(length);
        send(ends[0], &packet, HEADER_BYTES + (inward ? length : 0), 0);
    }
}
