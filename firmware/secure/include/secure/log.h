// SPDX-License-Identifier: Apache-2.0
// The log is the board's console, which the normal world can read: keep secrets out of it.
#pragma once

// Writes one line, after "secure: ". Knows %s, %c, %d, %u, %x, %p and %%, with l, ll or z and a
// width such as 8 or 08.
__attribute__((format(printf, 1, 2))) void secure_log(const char *format, ...);

// For a programmer's error. Logs it, and fails this call and all later ones with TARGET_DEAD.
__attribute__((format(printf, 1, 2))) _Noreturn void secure_panic(const char *format, ...);
