// SPDX-License-Identifier: Apache-2.0
// `merge` and `sort`, compiled once for each instruction set.
#pragma once

#include "networks.h"

// With its scratch space, it fits the first-level cache.
#define CHUNK 1024

struct run {
    const int64_t *start, *end;
};

INLINE size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

// For when a run has less than a block left. Whole blocks of the other are copied where they can
// be.
INLINE void merge_rest(struct run left, struct run right, int64_t *to, const int64_t *end)
{
    bool left_is_shorter = left.end - left.start < right.end - right.start;
    struct run few = left_is_shorter ? left : right, many = left_is_shorter ? right : left;
    for (;; *to++ = *few.start++) {
        bool is_last = few.start >= few.end;
        int64_t limit = is_last ? INT64_MAX : *few.start;
        while (end - to >= BLOCK && many.end - many.start >= BLOCK &&
               many.start[BLOCK - 1] <= limit) {
            UNROLL(size_t n = 0; n < BLOCK; n += LANES)
                store(to + n, load(many.start + n));
            to += BLOCK, many.start += BLOCK;
        }
        while (to < end && many.start < many.end && *many.start <= limit)
            *to++ = *many.start++;
        if (is_last || to == end)
            return;
    }
}

// Works from both ends at once, since each step must wait to learn where the next one reads. An end
// may look at what the other has taken, and the last step may store some items a second time.
INLINE void merge_runs(const struct run all_left, const struct run all_right, int64_t *to)
{
    struct run left = all_left, right = all_right;
    int64_t *end = to + (left.end - left.start) + (right.end - right.start);
    while (to < end) {
        // So many steps can neither leave the arrays nor go on after the ends have met.
        size_t room = least(least(all_left.end - left.start, left.end - all_left.start),
                            least(all_right.end - right.start, right.end - all_right.start));
        size_t steps = least(room, (end - to - 1) / 2 + BLOCK) / BLOCK;
        if (steps == 0) {
            merge_rest(left, right, to, end);
            return;
        }
        do {
            size_t from_right = merge_half(left.start, right.start, to, false);
            left.start += BLOCK - from_right, right.start += from_right, to += BLOCK;
            size_t from_left = merge_half(left.end - BLOCK, right.end - BLOCK, end - BLOCK, true);
            left.end -= from_left, right.end -= BLOCK - from_left, end -= BLOCK;
        } while (--steps);
    }
}

KERNEL void merge(const int64_t *left, size_t left_count, const int64_t *right, size_t right_count,
                  int64_t *to)
{
    // An empty array may be NULL, to which nothing can be added.
    if (left_count + right_count == 0)
        return;
    left = left_count ? left : right;
    right = right_count ? right : left;
    merge_runs((struct run){left, left + left_count}, (struct run){right, right + right_count}, to);
}

INLINE void sort_blocks(const int64_t *from, int64_t *to, size_t count)
{
    size_t tiled = count - count % TILE;
    for (size_t at = 0; at < tiled; at += TILE)
        sort_tile(from + at, to + at);
    for (size_t next = tiled, at; next < count; next++) {
        for (at = next; at > tiled && to[at - 1] > from[next]; at--)
            to[at] = to[at - 1];
        to[at] = from[next];
    }
}

INLINE void merge_neighbours(const int64_t *from, int64_t *to, size_t count, size_t width)
{
    for (size_t at = 0; at < count; at += 2 * width) {
        size_t left_count = least(width, count - at);
        size_t right_count = least(width, count - at - left_count);
        merge(from + at, left_count, from + at + left_count, right_count, to + at);
    }
}

// Two runs are merged as soon as both exist, while they are still in a cache. Each doubling moves
// the items to the other array, so the first is chosen for the last to end in `to`.
KERNEL void sort(const int64_t *from, int64_t *to, int64_t *scratch, size_t count)
{
    int64_t *arrays[] = {to, scratch};
    size_t first = 0;
    for (size_t width = BLOCK; width < count; width *= 2)
        first ^= 1;
    for (size_t chunk = 0; chunk < count; chunk += CHUNK) {
        size_t end = least(chunk + CHUNK, count), side = first;
        sort_blocks(from + chunk, arrays[side] + chunk, end - chunk);
        for (size_t width = BLOCK; width < count; width *= 2, side ^= 1) {
            if (end < count && (end & (2 * width - 1)))
                break;
            size_t start = chunk & ~(2 * width - 1);
            merge_neighbours(arrays[side] + start, arrays[side ^ 1] + start, end - start, width);
        }
    }
}
