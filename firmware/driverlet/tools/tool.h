// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdbool.h>
#include <tee_client_api.h>

#include "driverlet/services.h"

#define EXIT_BAD_INPUT 2

// These end the program if the secure world cannot be reached.
void secure_connect(TEEC_UUID service);
void *secure_share(TEEC_SharedMemory *shared, size_t size);
// Returns the service's own result.
TEEC_Result secure_call(uint32_t command, TEEC_Operation *operation);

// Ends the program if Linux's driver is bound to the device.
void require_unbound(const char *device);

const char *status_name(uint32_t status);

// The commands. Each returns the exit status.
int load_templates(int count, char **paths);
int forget_devices(void);
int print_size(void);
int run_requests(const char *way, const char *target, const char *output_path);
int log_append(const char *text);
int log_print(void);
