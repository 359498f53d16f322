// SPDX-License-Identifier: GPL-2.0
#pragma once

#include <enigma/control.h>

// link.c: the session with the secure world, and the log of its requests

int link_open(void);
void link_close(void);
void link_seek(const u8 *bytes);
ssize_t link_read_log(char __user *to, size_t size);

// Fill in the request, and for metadata its blocks, while holding the link.
struct enigma_request *link_take(u8 **blocks);
int link_send(void); // -EACCES if it would read file data
void link_give_back(void);

// disks.c

int disks_attach(const struct enigma_attachment *attachment);
void disks_detach(unsigned int slot);
bool disks_take_moves(unsigned int slot);
