/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TAMPER_H
#define TAMPER_H

/* Both are called with the big lock held, for a core's access to a device's register. */

/* The bits to invert in a 32-bit read of `address`. */
uint32_t tamper_note_read(uint64_t address);
void tamper_note_write(uint64_t address);

#endif
