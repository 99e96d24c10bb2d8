// A set of small integers that gives them back lowest first: a bit for each, and a summary bit for
// each word of those, so that finding the next does not scan the empty stretches.
#pragma once

#include "compiler/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t *bits;
    uint64_t *summary;
    uint32_t lowest; // no summary word below this one has a bit set...
    uint32_t end;    // ...and none from this one on
} RankSet;

static inline RankSet rank_set_create(Arena *arena, size_t size)
{
    return (RankSet){.bits = ARENA_ARRAY(arena, uint64_t, size / 64 + 1),
                     .summary = ARENA_ARRAY(arena, uint64_t, size / 4096 + 1),
                     .lowest = UINT32_MAX};
}

static inline void rank_set_add(RankSet *set, uint32_t rank)
{
    uint32_t group = rank / 4096;
    set->bits[rank / 64] |= UINT64_C(1) << (rank % 64);
    set->summary[group] |= UINT64_C(1) << (rank / 64 % 64);
    set->lowest = group < set->lowest ? group : set->lowest;
    set->end = group < set->end ? set->end : group + 1;
}

static inline void rank_set_remove(RankSet *set, uint32_t rank)
{
    set->bits[rank / 64] &= ~(UINT64_C(1) << (rank % 64));
    if (set->bits[rank / 64] == 0) {
        set->summary[rank / 4096] &= ~(UINT64_C(1) << (rank / 64 % 64));
    }
}

// False if the set is empty.
static inline bool rank_set_take(RankSet *set, uint32_t *rank)
{
    for (; set->lowest < set->end; set->lowest++) {
        uint64_t summary = set->summary[set->lowest];
        if (summary != 0) {
            uint32_t word = set->lowest * 64 + (uint32_t)__builtin_ctzll(summary);
            *rank = word * 64 + (uint32_t)__builtin_ctzll(set->bits[word]);
            rank_set_remove(set, *rank);
            return true;
        }
    }
    set->lowest = UINT32_MAX;
    set->end = 0;
    return false;
}
