// SPDX-License-Identifier: Apache-2.0
// A public key, in the forms in which the lab and OpenSSL give one.
#include <ctype.h>
#include <err.h>
#include <sodium.h>
#include <string.h>

#include "tool.h"

#define FILE_MAX_BYTES 4096
#define PEM_START "-----BEGINPUBLICKEY-----"
#define PEM_END "-----ENDPUBLICKEY-----"

// How DER begins an Ed25519 SubjectPublicKeyInfo.
static const uint8_t der_prefix[] = {0x30, 0x2a, 0x30, 0x05, 0x06, 0x03,
                                     0x2b, 0x65, 0x70, 0x03, 0x21, 0x00};

static bool decode_hex(const char *text, uint8_t *key)
{
    size_t digits = 2 * RECORDING_KEY_BYTES;

    return strlen(text) == digits &&
           !sodium_hex2bin(key, RECORDING_KEY_BYTES, text, digits, NULL, NULL, NULL);
}

static bool decode_pem(const char *text, uint8_t *key)
{
    uint8_t der[sizeof(der_prefix) + RECORDING_KEY_BYTES];
    const char *start = strstr(text, PEM_START), *end;
    size_t size;

    if (!start || !(end = strstr(start += strlen(PEM_START), PEM_END)) ||
        sodium_base642bin(der, sizeof(der), start, end - start, NULL, &size, NULL,
                          sodium_base64_VARIANT_ORIGINAL) ||
        size != sizeof(der) || memcmp(der, der_prefix, sizeof(der_prefix)))
        return false;
    memcpy(key, der + sizeof(der_prefix), RECORDING_KEY_BYTES);
    return true;
}

// Drops white space, byte order marks and UTF-16's zeros, however an editor has saved it.
static void keep_visible(char *text, size_t size)
{
    size_t kept = 0;

    for (size_t i = 0; i < size; i++)
        if (isgraph((unsigned char)text[i]))
            text[kept++] = text[i];
    text[kept] = '\0';
}

void read_key(const char *given, uint8_t key[RECORDING_KEY_BYTES])
{
    char text[FILE_MAX_BYTES + 1];
    uint64_t size;
    FILE *file;

    if (decode_hex(given, key))
        return;
    file = open_to_read(given, &size);
    if (size > FILE_MAX_BYTES)
        size = 0;
    read_exactly(file, given, text, size);
    fclose(file);
    if (size == RECORDING_KEY_BYTES) {
        memcpy(key, text, size);
        return;
    }
    keep_visible(text, size);
    if (!decode_hex(text, key) && !decode_pem(text, key))
        errx(RUN_BAD_INPUT, "%s: This is no Ed25519 public key in PEM, hexadecimal or 32 bytes.",
             given);
}
