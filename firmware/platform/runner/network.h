// SPDX-License-Identifier: Apache-2.0
// Just enough network set-up for an image that has none, and no tools for it.
#pragma once

// Unless the board has an IPv4 address, gives `cidr` ("10.0.2.15/24") to its first Ethernet
// interface and brings that up. Exits with a message if it cannot.
void network_ensure_address(const char *cidr);
