// SPDX-License-Identifier: Apache-2.0
// Where a virt board has its GPU, for the ports that read no device tree.
#pragma once

#define VIRT_GPU_WINDOW 0x09400000
#define VIRT_GPU_BANK_STRIDE 0x4000 // The hub, the core and the bridge, in turn
#define VIRT_GPU_CLAIM 0x090c3000
#define VIRT_GPU_LINE 211
