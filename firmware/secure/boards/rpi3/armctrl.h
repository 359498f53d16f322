// SPDX-License-Identifier: Apache-2.0
#pragma once

void armctrl_start(void);
