/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of QEMU 7.2's TCG plugin interface that the activity plugin uses. */
#ifndef QEMU_PLUGIN_API_H
#define QEMU_PLUGIN_API_H

#include <stddef.h>
#include <stdint.h>

#define QEMU_PLUGIN_VERSION 1
#define QEMU_PLUGIN_EXPORT __attribute__((visibility("default")))

typedef uint64_t qemu_plugin_id_t;
struct qemu_info_t;
struct qemu_plugin_tb;
struct qemu_plugin_insn;

enum qemu_plugin_cb_flags { QEMU_PLUGIN_CB_NO_REGS };

typedef void (*on_vcpu_event_t)(qemu_plugin_id_t id, unsigned int vcpu);
typedef void (*on_translation_t)(qemu_plugin_id_t id, struct qemu_plugin_tb *tb);
typedef void (*on_execution_t)(unsigned int vcpu, void *data);

void qemu_plugin_register_vcpu_idle_cb(qemu_plugin_id_t id, on_vcpu_event_t cb);
void qemu_plugin_register_vcpu_tb_trans_cb(qemu_plugin_id_t id, on_translation_t cb);
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *tb, on_execution_t cb,
                                          enum qemu_plugin_cb_flags flags, void *data);

size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *tb);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *tb, size_t index);
size_t qemu_plugin_insn_size(const struct qemu_plugin_insn *insn);
const void *qemu_plugin_insn_data(const struct qemu_plugin_insn *insn);

/* QEMU calls this once, before any core runs. Anything but 0 stops QEMU from starting. */
QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t id, const struct qemu_info_t *info,
                                           int argc, char **argv);

#endif
