# SPDX-License-Identifier: Apache-2.0
# A labgrid environment, which labgrid-client and pytest can use as well.
targets:
  main:
    resources:
      RemotePlace: {name: rpi3-1}
    drivers:
      NetworkPowerDriver: {delay: 3.0}
      SerialDriver: {txdelay: 0.002}
      USBSDMuxDriver: {}
      USBStorageDriver: {}
