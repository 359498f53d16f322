// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "recording.h"

// For recording_open(), once every section is known to be whole.
enum recording_fault recording_check_records(const struct recording *recording, size_t *offset);
