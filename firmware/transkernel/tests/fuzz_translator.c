// SPDX-License-Identifier: Apache-2.0
// Whatever the text holds, the cache stays within its room and can say where each address came
// from.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "thumb.h"
#include "translator.h"

#define TEXT_START 0x80100000u
#define CODE_HALFWORDS 6000
#define PLACES 256

static void check_places(struct translator *translator)
{
    assert(translator->code_halfwords <= CODE_HALFWORDS && translator->place_count <= PLACES);
    for (uint32_t number = 0; number < translator->place_count; number++) {
        const struct place *place = &translator->places[number];

        assert(translator_place_of(translator, place->host) == place);
        assert(translator_place_of(translator, place->host + 1) == place);
    }
}

static void follow_links(struct translator *translator)
{
    for (uint32_t number = 0; number < translator->place_count; number++) {
        const struct place *place = &translator->places[number];
        int trap = thumb_trap_number(translator_code(translator, place->host));
        uint32_t host;

        if (trap < 0 || trap >= TRAP_NO_RULE || !translator_can_fetch(translator, place->guest) ||
            !(host = translator_enter(translator, place->guest)))
            continue;
        assert(translator_place_of(translator, host)->guest == place->guest);
        translator_link(translator, place->host, host);
        assert(thumb_trap_number(translator_code(translator, place->host)) < 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint16_t code[CODE_HALFWORDS];
    static struct place places[PLACES];
    static uint32_t index[2 * PLACES];
    uint32_t bytes = size & ~3u, *text = memcpy(malloc(bytes), data, bytes);
    struct translator translator = {
        .surroundings = {.mode = size % 2, .text = text, .text_start = TEXT_START},
        .code = code,
        .code_at = 0x20000000,
        .code_room = CODE_HALFWORDS,
        .places = places,
        .place_room = PLACES,
        .index = index,
    };

    translator.surroundings.text_end = TEXT_START + bytes;
    translator_flush(&translator, &(struct ark_hook){TEXT_START + 40, ARK_STAND_IN, TEXT_START}, 1);
    for (uint32_t guest = TEXT_START; translator_can_fetch(&translator, guest); guest += 28)
        translator_enter(&translator, guest);
    follow_links(&translator);
    check_places(&translator);
    free(text);
    return 0;
}
