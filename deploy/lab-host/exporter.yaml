## SPDX-License-Identifier: Apache-2.0
## The serial ports and power switches of this host's physical boards, as labgrid's exporter reads
## them. Comments here start with two signs. For example:
##
## pi-1:
##   NetworkPowerPort: {model: gude, host: 192.0.2.10, index: 1}
##   USBSerialPort:
##     match: {ID_SERIAL_SHORT: RPI3-UART}
##     speed: 115200
