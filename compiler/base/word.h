// Arithmetic on single 64-bit words.
#pragma once

#include <stdint.h>

enum {
    WORD_BITS = 64
};

// The lowest `width` bits; all of them for a width of a word or more.
static inline uint64_t low_mask(uint32_t width)
{
    return width >= WORD_BITS ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

static inline uint64_t least(uint64_t left, uint64_t right)
{
    return left < right ? left : right;
}

static inline uint64_t saturating_sum(uint64_t left, uint64_t right)
{
    return left + least(right, UINT64_MAX - left);
}

// Folds one more word into a hash.
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ (hash >> 29);
}
