// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "session.h"

// Runs the request's command on the connection itself, which ends with it.
void attach(struct session *session, const struct frame *request);
