// SPDX-License-Identifier: Apache-2.0
// Shuffling, forking and retiring. No choice here favours or spares the actual image in a way that
// Linux could see: at least K images stay, and each of the first K keeps a descendant.
#include "volume.h"
#include "world.h"

_Static_assert(ENIGMA_MOST_K + (ENIGMA_MOST_K + 2) / 4 <= ENIGMA_MOST_IMAGES, "No room to fork");

// The top bit keeps it apart from the names of the baseline's bare disks.
uint64_t identities_new_name(void)
{
    uint64_t name;

    world_random(&name, sizeof(name));
    return name | 1ull << 63;
}

// Either may go on as the actual image, since the order in which images fail shows which came
// first.
static struct image *fork_image(struct image *parent)
{
    struct image *twin = &volume.images[volume.count++];

    *twin = *parent;
    twin->is_actual &= random_below(2);
    parent->is_actual &= !twin->is_actual;
    table_share_leaves(&twin->table);
    return twin;
}

void identities_multiply(uint32_t k)
{
    volume.k = k;
    volume.images[0].is_actual = false;
    for (uint32_t lineage = 1; lineage < k; lineage++)
        fork_image(volume.images)->lineage = lineage;
    volume.images[random_below(k)].is_actual = true;
    for_each_image(each) {
        each->former_name = each->name;
        each->name = identities_new_name();
    }
}

static uint32_t members_of(uint32_t lineage)
{
    uint32_t count = 0;

    for_each_image(each)
        count += each->lineage == lineage;
    return count;
}

// With more than K images in K lineages, one of those has two, and one of these is a sybil.
static void retire_one(void)
{
    struct image *chosen = NULL;
    uint32_t lineage, seen = 0;

    do
        lineage = random_below(volume.k);
    while (members_of(lineage) < 2);
    for_each_image(each)
        if (each->lineage == lineage && !each->is_actual && !random_below(++seen))
            chosen = each;
    table_release(&chosen->table);
    *chosen = volume.images[--volume.count];
}

static bool has_a_double(const struct image *image)
{
    for_each_image(each)
        if (each != image && tables_are_alike(&each->table, &image->table))
            return true;
    return false;
}

// Of those that are like no other, a random one of those that have had their names the longest.
static struct image *next_to_fork(void)
{
    struct image *chosen = NULL;
    uint32_t seen = 0;

    for_each_image(each) {
        if ((chosen && each->age < chosen->age) || has_a_double(each))
            continue;
        seen = chosen && each->age == chosen->age ? seen + 1 : 1;
        if (!random_below(seen))
            chosen = each;
    }
    return chosen;
}

void identities_shuffle(void)
{
    struct image *lone;

    while (volume.count > volume.k)
        retire_one();
    for (uint32_t forks = (volume.k + 2) / 4; forks && (lone = next_to_fork()); forks--)
        fork_image(lone);
    for_each_image(each) {
        bool is_renamed = has_a_double(each);

        each->former_name = each->name;
        each->name = is_renamed ? identities_new_name() : each->name;
        each->age = is_renamed ? 0 : each->age + 1;
    }
}

uint32_t enigma_identities(struct enigma_identity identities[ENIGMA_MOST_IMAGES])
{
    for_each_image(each)
        identities[each - volume.images] =
            (struct enigma_identity){each->name, each->former_name, each->lineage, each->is_actual};
    return volume.count;
}
