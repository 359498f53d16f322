// SPDX-License-Identifier: Apache-2.0
// Every set of kernels that this CPU has, against qsort. Prints their names.
#include "kernels/kernels.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOST_ITEMS 300000

enum shape { RANDOM, FEW_KEYS, FEW_ITEMS, EXTREMES, EQUAL, RISING, FALLING, SAWTOOTH, SHAPES };

static uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static int64_t item_of(enum shape shape, int64_t place)
{
    static const int64_t extremes[] = {INT64_MIN, INT64_MIN + 1, INT32_MIN,     -1,       0,
                                       INT32_MAX, UINT32_MAX,    INT64_MAX - 1, INT64_MAX};
    switch (shape) {
    case FEW_KEYS:
        return (int64_t)((random_bits() % 7 - 3) << 32 | random_bits() >> 32);
    case FEW_ITEMS:
        return (int64_t)(random_bits() % 3) - 1;
    case EXTREMES:
        return extremes[random_bits() % (sizeof extremes / sizeof *extremes)];
    case EQUAL:
        return INT64_MAX;
    case RISING:
        return place - 100;
    case FALLING:
        return 100 - place;
    case SAWTOOTH:
        return place % 37;
    default:
        return (int64_t)random_bits();
    }
}

// Memory between two pages that fault, so that a stray access is seen without a sanitizer too.
struct fenced {
    int64_t *start, *end;
};

static struct fenced inputs[2], output, scratch;
static int64_t wanted[MOST_ITEMS], kept[MOST_ITEMS];
static bool at_far_fence;

static struct fenced make_fenced(void)
{
    size_t page = sysconf(_SC_PAGESIZE), bytes = (sizeof wanted / page + 1) * page;
    char *all = mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(all != MAP_FAILED);
    assert(mprotect(all + page, bytes, PROT_READ | PROT_WRITE) == 0);
    return (struct fenced){(int64_t *)(all + page), (int64_t *)(all + page + bytes)};
}

static int64_t *array_in(struct fenced memory, size_t count, enum shape shape)
{
    int64_t *items = at_far_fence ? memory.end - count : memory.start;
    for (size_t n = 0; n < count; n++)
        items[n] = item_of(shape, n);
    return items;
}

static int compare(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static void check_sort(size_t count, enum shape shape)
{
    size_t bytes = count * sizeof(int64_t);
    const int64_t *from = array_in(inputs[0], count, shape);
    memcpy(kept, from, bytes);
    qsort(memcpy(wanted, from, bytes), count, sizeof *wanted, compare);
    const struct sbt_kernels *kernels;
    for (size_t nth = 0; (kernels = sbt_supported_kernels(nth)); nth++) {
        int64_t *to = array_in(output, count, RANDOM);
        kernels->sort(from, to, array_in(scratch, count, RANDOM), count);
        assert(memcmp(to, wanted, bytes) == 0);
        assert(memcmp(from, kept, bytes) == 0);
    }
}

static void check_merge(size_t left_count, enum shape left_shape, size_t right_count,
                        enum shape right_shape)
{
    size_t count = left_count + right_count;
    int64_t *left = array_in(inputs[0], left_count, left_shape);
    int64_t *right = array_in(inputs[1], right_count, right_shape);
    const struct sbt_kernels *kernels;
    // While they are unsorted, only the fences judge.
    for (size_t nth = 0; (kernels = sbt_supported_kernels(nth)); nth++)
        kernels->merge(left, left_count, right, right_count, array_in(output, count, EQUAL));

    qsort(left, left_count, sizeof *left, compare);
    qsort(right, right_count, sizeof *right, compare);
    memcpy(wanted, left, left_count * sizeof *left);
    memcpy(wanted + left_count, right, right_count * sizeof *right);
    qsort(wanted, count, sizeof *wanted, compare);
    for (size_t nth = 0; (kernels = sbt_supported_kernels(nth)); nth++) {
        int64_t *to = array_in(output, count, RANDOM);
        kernels->merge(left_count ? left : NULL, left_count, right_count ? right : NULL,
                       right_count, to);
        assert(memcmp(to, wanted, count * sizeof *to) == 0);
    }
}

static void test_short_arrays(void)
{
    for (enum shape shape = 0; shape < SHAPES; shape++) {
        for (size_t count = 0; count <= 300; count++) {
            check_sort(count, shape);
            check_merge(count, shape, random_bits() % 301, random_bits() % SHAPES);
        }
        for (size_t left = 0; left <= 33; left++)
            for (size_t right = 0; right <= 33; right++)
                check_merge(left, shape, right, shape);
    }
}

static void test_long_arrays(void)
{
    static const size_t counts[] = {1023, 1024, 1025, 2048, 2049, 3072, 4095, 5121, 8200};
    for (enum shape shape = 0; shape < SHAPES; shape++)
        for (size_t n = 0; n < sizeof counts / sizeof *counts; n++)
            check_sort(counts[n], shape);
    check_sort(at_far_fence ? MOST_ITEMS : 65537, at_far_fence ? FEW_KEYS : RANDOM);
    check_merge(30001, RANDOM, 20002, RANDOM);
    check_merge(5, RANDOM, 20000, RANDOM);
    check_merge(20000, RANDOM, 50, RANDOM);
    check_merge(10000, RISING, 10000, FALLING);
}

int main(void)
{
    inputs[0] = make_fenced(), inputs[1] = make_fenced();
    output = make_fenced(), scratch = make_fenced();
    for (int fence = 0; fence < 2; fence++) {
        at_far_fence = fence;
        test_short_arrays();
        test_long_arrays();
    }
    assert(sbt_best_kernels() && sbt_best_kernels() == sbt_supported_kernels(0));
    for (size_t nth = 0; sbt_supported_kernels(nth); nth++)
        puts(sbt_supported_kernels(nth)->name);
}
