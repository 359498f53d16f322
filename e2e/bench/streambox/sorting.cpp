// SPDX-License-Identifier: Apache-2.0
// Times the kernels and the standard libraries in turn, on the same items, and compares results.
// Arguments: items, distinct keys, rounds. Prints each round's seconds as a JSON object.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

extern "C" {
#include "kernels.h"
}

using Items = std::vector<int64_t>;

template <class Work> static void time_as(const std::string &name, Work work)
{
    auto start = std::chrono::steady_clock::now();
    work();
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::printf(", \"%s\": %.9f", name.c_str(), taken.count());
}

static void check_and_clear(Items &got, const Items &wanted)
{
    if (got != wanted) {
        std::fputs("The items differ from those of std::sort.\n", stderr);
        std::exit(1);
    }
    std::fill(got.begin(), got.end(), 0);
}

static int compare(const void *a, const void *b)
{
    int64_t x = *static_cast<const int64_t *>(a), y = *static_cast<const int64_t *>(b);
    return (x > y) - (x < y);
}

// The libraries sort in place, and the copy that they need first is not timed.
static void run_round(Items &items, Items &wanted, Items &got, Items &scratch)
{
    const sbt_kernels *kernels;
    size_t count = items.size(), half = count / 2;
    wanted = items;
    time_as("std_sort", [&] { std::sort(wanted.begin(), wanted.end()); });
    got = items;
    time_as("qsort", [&] { std::qsort(got.data(), count, sizeof got[0], compare); });
    check_and_clear(got, wanted);
    for (size_t nth = 0; (kernels = sbt_supported_kernels(nth)); nth++) {
        time_as(kernels->name + std::string("_sort"),
                [&] { kernels->sort(items.data(), got.data(), scratch.data(), count); });
        check_and_clear(got, wanted);
    }

    int64_t *left = items.data(), *right = left + half, *end = left + count;
    std::sort(left, right);
    std::sort(right, end);
    time_as("std_merge", [&] { std::merge(left, right, right, end, got.data()); });
    check_and_clear(got, wanted);
    for (size_t nth = 0; (kernels = sbt_supported_kernels(nth)); nth++) {
        time_as(kernels->name + std::string("_merge"),
                [&] { kernels->merge(left, half, right, count - half, got.data()); });
        check_and_clear(got, wanted);
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    size_t count = std::stoull(argv[1]), keys = std::stoull(argv[2]);
    Items items(count), wanted(count), got(count), scratch(count);
    std::mt19937_64 random(1);
    for (int rounds = std::stoi(argv[3]); rounds > 0; rounds--) {
        for (int64_t &item : items) {
            uint64_t key = random() % keys - keys / 2;
            item = key << 32 | random() >> 32;
        }
        std::printf("{\"kernels\": \"%s\"", sbt_best_kernels()->name);
        run_round(items, wanted, got, scratch);
        std::puts("}");
    }
}
