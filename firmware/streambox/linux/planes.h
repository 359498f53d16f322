// SPDX-License-Identifier: Apache-2.0
// The two places where the data plane can run. Each starts it, and fills the port that leads to it.
#pragma once

#include "../control/ports.h"

void native_start(struct ports *ports, const struct sbt_settings *settings,
                  struct sbt_hello *hello);
void tee_start(struct ports *ports, const struct sbt_settings *settings, struct sbt_hello *hello);
