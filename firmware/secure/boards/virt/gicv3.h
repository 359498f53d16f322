// SPDX-License-Identifier: Apache-2.0
#pragma once

void gicv3_start(void);
