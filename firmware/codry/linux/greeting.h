// SPDX-License-Identifier: Apache-2.0
// The cloud's end of the channel, which is then world_send's and world_receive's.
#pragma once

// The key's file has the 32 bytes of an X25519 secret, whose public half the credential names.
void greeting_prepare(const char *key_path, const char *credential_path, const char *client_hex);
void greet_the_client(void);
