// Values as arrays of 64-bit words, lowest first, with zeros above their width.
#pragma once

#include "compiler/base/word.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool words_equal(const uint64_t *left, const uint64_t *right, size_t count)
{
    return count == 1 ? *left == *right : memcmp(left, right, count * sizeof(uint64_t)) == 0;
}

static inline void words_copy(uint64_t *target, const uint64_t *source, size_t count)
{
    if (count == 1) {
        *target = *source;
    } else {
        memcpy(target, source, count * sizeof(uint64_t));
    }
}

static inline void words_clear(uint64_t *target, size_t count)
{
    memset(target, 0, count * sizeof(uint64_t));
}

// The value, or UINT64_MAX if it is any larger.
static inline uint64_t words_clamp(const uint64_t *words, size_t count)
{
    for (size_t index = 1; index < count; index++) {
        if (words[index] != 0) {
            return UINT64_MAX;
        }
    }
    return words[0];
}

// Copies bits low ... low + width - 1, all of which the source has.
static inline void words_extract(uint64_t *target, const uint64_t *source, uint32_t low,
                                 uint32_t width)
{
    uint32_t shift = low % 64;
    source += low / 64;
    for (uint32_t done = 0; done < width; done += 64, source++) {
        uint64_t word = source[0] >> shift;
        if (shift != 0 && width - done > 64 - shift) {
            word |= source[1] << (64 - shift);
        }
        *target++ = word & low_mask(width - done);
    }
}

// Sets the source's bits in the target, from bit `low` up.
static inline void words_merge(uint64_t *target, const uint64_t *source, uint32_t low,
                               uint32_t width)
{
    uint32_t shift = low % 64;
    target += low / 64;
    for (uint32_t done = 0; done < width; done += 64, source++, target++) {
        target[0] |= *source << shift;
        if (shift != 0 && width - done > 64 - shift) {
            target[1] |= *source >> (64 - shift);
        }
    }
}
