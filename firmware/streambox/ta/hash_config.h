// SPDX-License-Identifier: Apache-2.0
// All that is taken from Mbed TLS.
#define MBEDTLS_SHA256_C
#define MBEDTLS_SHA256_USE_ARMV8_A_CRYPTO_ONLY
