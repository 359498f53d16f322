// SPDX-License-Identifier: Apache-2.0
// Room on a disk for the files that the lab stores there.
#pragma once

// Takes DISK NUMBER START BYTES, and has the kernel show that stretch as a partition until the next
// boot. The disk's table is not touched, and the kernel refuses to overlap a partition that it
// knows. Returns an exit status.
int partition_main(int count, char **arguments);
