## SPDX-License-Identifier: Apache-2.0
## For labgrid-exporter, on the host that the boards are plugged into.
## Put in your own switch and serial numbers; labgrid-suggest prints the matches.
rpi3-1:
  NetworkPowerPort: {model: gude, host: 192.0.2.10, index: 1}
  USBSerialPort:
    match: {ID_SERIAL_SHORT: RPI3-UART}
    speed: 115200
  USBSDMuxDevice:
    match: {ID_SERIAL_SHORT: "000000000042"}

rpi4-1:
  NetworkPowerPort: {model: gude, host: 192.0.2.10, index: 2}
  USBSerialPort:
    match: {ID_SERIAL_SHORT: RPI4-UART}
    speed: 115200
