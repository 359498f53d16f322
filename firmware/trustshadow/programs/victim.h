// SPDX-License-Identifier: Apache-2.0
// What shadow-victim and the test build of the proxy both know.
#pragma once

#include <sys/syscall.h>

#define VICTIM_PAGES 256
#define VICTIM_BLOCKS 8
#define VICTIM_FILE "secrets/victim"

// It ends each stage with this call. After the last, it reads back all that it has written.
#define VICTIM_MARK SYS_getppid
#define VICTIM_STAGES 5
