// SPDX-License-Identifier: GPL-2.0
#pragma once

#include <codry/driver.h>
#include <linux/fs.h>

// requests.c: the way to DriverShim. It starts cut.

// In any context. False if it is cut.
bool requests_post(const struct codry_request *request);
// Waits for the answer, one caller at a time. `buffer` is for CODRY_OPEN_BUFFER, and may be NULL.
bool requests_ask(const struct codry_request *request, struct file *buffer, u32 *answer);
void requests_cut(void);
void requests_resume(void);
int requests_open_buffer(void);

ssize_t requests_read(struct file *file, char __user *to, size_t size, loff_t *position);
ssize_t requests_write(struct file *file, const char __user *from, size_t size, loff_t *position);
__poll_t requests_poll(struct file *file, struct poll_table_struct *table);
