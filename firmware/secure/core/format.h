// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stdarg.h>

// The little of printf that secure/log.h promises. At any other conversion, it puts the rest as it
// is.
void format_text(void (*put)(char), const char *format, va_list arguments);
