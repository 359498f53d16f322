/* SPDX-License-Identifier: Apache-2.0 */
#include "tmu.h"

#include <string.h>

#include "v3d.h"

#define DEFAULT_CONFIGS 0xffffffffu
/* A vector's words wrap round within this, so no lookup crosses a page. */
#define LINE_BYTES 16u

enum type { TYPE_I8, TYPE_I16, TYPE_VEC2, TYPE_VEC3, TYPE_VEC4, TYPE_U8, TYPE_U16, TYPE_U32 };

enum tmu_operation {
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_XCHG,
    ATOMIC_CMPXCHG,
    ATOMIC_UMIN,
    ATOMIC_UMAX,
    ATOMIC_SMIN,
    ATOMIC_SMAX,
    ATOMIC_AND_OR_INC, /* these three do the second thing when there is no data */
    ATOMIC_OR_OR_DEC,
    ATOMIC_XOR_OR_NOT,
    REGULAR = 15,
};

struct lookup {
    enum tmu_operation operation;
    unsigned int words, word_bytes;
    const lanes *addresses, *enabled;
};

void tmu_start(struct tmu *tmu)
{
    tmu->data_count = tmu->results_put = tmu->results_taken = 0;
    tmu->configs = DEFAULT_CONFIGS;
}

void tmu_put_data(struct v3d *gpu, struct tmu *tmu, const lanes *data)
{
    if (tmu->data_count == TMU_MOST_WORDS)
        v3d_hang(gpu, "a lookup has more than %d words of data", TMU_MOST_WORDS);
    else
        lanes_copy(&tmu->data[tmu->data_count++], data);
}

const lanes *tmu_take_result(struct v3d *gpu, struct tmu *tmu)
{
    if (tmu->results_taken == tmu->results_put) {
        v3d_hang(gpu, "ldtmu waits for a result that no lookup will give");
        return &tmu->results[0];
    }
    return &tmu->results[tmu->results_taken++ % TMU_RESULTS];
}

/* Within its page. */
static uint32_t offset_of(uint32_t address, unsigned int word, unsigned int bytes)
{
    return (address % PAGE_BYTES & -LINE_BYTES) + ((address + word * bytes) % LINE_BYTES & -bytes);
}

static lanes *result(struct tmu *tmu, unsigned int word)
{
    return &tmu->results[(tmu->results_put + word) % TMU_RESULTS];
}

/* The bits in which enabled lanes' addresses differ from lane 0's. All, if lane 0 is disabled. */
static uint32_t address_spread(struct lookup lookup)
{
    uint32_t spread = 0;

    EACH_LANE(i) {
        spread |= (lookup.addresses->u[i] ^ lookup.addresses->u[0]) & lookup.enabled->u[i];
    }
    return spread | ~lookup.enabled->u[0];
}

static uint32_t read_word(const uint8_t *at, unsigned int bytes)
{
    uint32_t value = 0;

    memcpy(&value, at, bytes);
    return value;
}

/* Inlined, so that each common shape gets loops of its own. A disabled lane's result is junk. */
__attribute__((always_inline)) static inline void
load(struct v3d *gpu, struct tmu *tmu, struct lookup lookup, unsigned int words, unsigned int bytes)
{
    static uint8_t zeros[PAGE_BYTES];
    const uint32_t *addresses = lookup.addresses->u;
    uint32_t spread = address_spread(lookup);
    uint8_t *pages[LANES];

    if (spread >= PAGE_BYTES) {
        EACH_LANE(i) {
            pages[i] =
                lookup.enabled->u[i] ? mmu_page(gpu, addresses[i], MMU_READ, CLIENT_L2T) : zeros;
        }
    } else {
        uint8_t *page = mmu_page(gpu, addresses[0], MMU_READ, CLIENT_L2T);

        if (!spread) {
            for (unsigned int word = 0; word < words; word++)
                lanes_fill(result(tmu, word),
                           read_word(page + offset_of(addresses[0], word, bytes), bytes));
            return;
        }
        EACH_LANE(i) {
            pages[i] = page;
        }
    }
    for (unsigned int word = 0; word < words; word++) {
        lanes offsets, *restrict out = result(tmu, word);

        EACH_LANE(i) {
            offsets.u[i] = offset_of(addresses[i], word, bytes);
        }
#pragma GCC unroll 16
        for (unsigned int i = 0; i < LANES; i++)
            out->u[i] = read_word(pages[i] + offsets.u[i], bytes);
    }
}

static void load_any(struct v3d *gpu, struct tmu *tmu, struct lookup lookup)
{
    if (lookup.word_bytes == 1)
        load(gpu, tmu, lookup, 1, 1);
    else if (lookup.word_bytes == 2)
        load(gpu, tmu, lookup, 1, 2);
    else if (lookup.words == 1)
        load(gpu, tmu, lookup, 1, 4);
    else if (lookup.words == 4)
        load(gpu, tmu, lookup, 4, 4);
    else
        load(gpu, tmu, lookup, lookup.words, 4);
}

static void store(struct v3d *gpu, const struct tmu *tmu, struct lookup lookup)
{
    EACH_LANE(i) {
        uint32_t address = lookup.addresses->u[i];

        if (!lookup.enabled->u[i])
            continue;
        uint8_t *page = mmu_page(gpu, address, MMU_WRITE, CLIENT_L2T);

        for (unsigned int word = 0; word < lookup.words; word++) {
            if (lookup.word_bytes == 4)
                memcpy(page + offset_of(address, word, 4), &tmu->data[word].u[i], 4);
            else
                memcpy(page + offset_of(address, 0, lookup.word_bytes), &tmu->data[0].u[i],
                       lookup.word_bytes);
        }
    }
}

static uint32_t changed(const struct tmu *tmu, enum tmu_operation operation, unsigned int lane,
                        uint32_t old)
{
    uint32_t data = tmu->data[0].u[lane];
    bool has_data = tmu->data_count;

    switch (operation) {
    case ATOMIC_ADD: return old + data;
    case ATOMIC_SUB: return old - data;
    case ATOMIC_XCHG: return data;
    case ATOMIC_CMPXCHG: return old == data ? tmu->data[1].u[lane] : old;
    case ATOMIC_UMIN: return data < old ? data : old;
    case ATOMIC_UMAX: return data > old ? data : old;
    case ATOMIC_SMIN: return (int32_t)data < (int32_t)old ? data : old;
    case ATOMIC_SMAX: return (int32_t)data > (int32_t)old ? data : old;
    case ATOMIC_AND_OR_INC: return has_data ? old & data : old + 1;
    case ATOMIC_OR_OR_DEC: return has_data ? old | data : old - 1;
    default: return has_data ? old ^ data : ~old;
    }
}

static void change_atomically(struct v3d *gpu, struct tmu *tmu, struct lookup lookup)
{
    EACH_LANE(i) {
        uint32_t address = lookup.addresses->u[i], old = 0;

        if (lookup.enabled->u[i]) {
            uint8_t *word =
                mmu_page(gpu, address, MMU_WRITE, CLIENT_L2T) + offset_of(address, 0, 4);

            memcpy(&old, word, 4);
            memcpy(word, &(uint32_t){changed(tmu, lookup.operation, i, old)}, 4);
        }
        result(tmu, 0)->u[i] = old;
    }
}

static bool is_known(enum tmu_operation operation, enum type type, unsigned int words,
                     unsigned int data_count)
{
    if (operation == REGULAR)
        return type >= TYPE_VEC2 && (data_count == 0 || data_count == words);
    if (operation == ATOMIC_CMPXCHG)
        return type == TYPE_VEC2 && data_count == 2;
    return operation <= ATOMIC_XOR_OR_NOT && type == TYPE_U32 &&
           (data_count == 1 || (data_count == 0 && operation >= ATOMIC_AND_OR_INC));
}

void tmu_look_up(struct v3d *gpu, struct tmu *tmu, const lanes *addresses, const lanes *enabled)
{
    unsigned int config = tmu->configs & 0xff;
    enum type type = config & 7;
    struct lookup lookup = {
        .operation = config >> 3 & 15,
        .words = type >= TYPE_VEC2 && type <= TYPE_VEC4 ? type : 1,
        .word_bytes = type == TYPE_U8    ? 1
                      : type == TYPE_U16 ? 2
                                         : 4,
        .addresses = addresses,
        .enabled = enabled,
    };
    unsigned int results = lookup.operation != REGULAR ? 1 : tmu->data_count ? 0 : lookup.words;

    if (!is_known(lookup.operation, type, lookup.words, tmu->data_count)) {
        v3d_hang(gpu, "unknown lookup 0x%02x with %u words of data", config, tmu->data_count);
        return;
    }
    if (tmu->results_put - tmu->results_taken + results > TMU_RESULTS) {
        v3d_hang(gpu, "more than %d results wait for ldtmu", TMU_RESULTS);
        return;
    }
    if (gpu->faults.due == FAULT_PAGE_TABLE)
        faults_before_lookup(gpu, addresses, enabled);

    if (lookup.operation != REGULAR)
        change_atomically(gpu, tmu, lookup);
    else if (tmu->data_count)
        store(gpu, tmu, lookup);
    else
        load_any(gpu, tmu, lookup);
    gpu->work.accesses += lookup.words;
    tmu->results_put += results;
    tmu->data_count = 0;
    tmu->configs = tmu->configs >> 8 | DEFAULT_CONFIGS << 24;
}
