/* SPDX-License-Identifier: Apache-2.0 */
/* Translates each word of its input in both modes, and writes out the code. */
#include <stdio.h>

#include "instruction.h"

int main(void)
{
    uint32_t word;

    while (fread(&word, sizeof(word), 1, stdin) == 1) {
        for (enum ark_mode mode = ARK_PASS_THROUGH; mode <= ARK_BASELINE; mode++) {
            struct surroundings surroundings = {.mode = mode, .cpsr = 0x1d3, .dispatch_at = 0x1000};
            struct instruction in = {.surroundings = &surroundings, .word = word, .pc = 0x80001234};
            uint16_t code[INSTRUCTION_HALFWORDS];
            struct thumb out = {.at = code};

            instruction_translate(&in, &out, &(struct place){0});
            fwrite(code, sizeof(*code), out.at - code, stdout);
        }
    }
}
