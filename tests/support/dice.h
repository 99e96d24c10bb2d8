// Seeded random numbers that are the same on every machine.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <xxhash.h>

// Start one as `Dice dice = {.seed = seed};`.
typedef struct {
    uint64_t seed;
    uint64_t throws;
} Dice;

static inline uint64_t dice_bits(Dice *dice)
{
    dice->throws++;
    return XXH64(&dice->throws, sizeof(dice->throws), dice->seed);
}

static inline uint32_t dice_below(Dice *dice, uint64_t limit)
{
    return (uint32_t)(dice_bits(dice) % limit);
}

static inline bool dice_percent(Dice *dice, uint32_t percent)
{
    return dice_below(dice, 100) < percent;
}

#define DICE_PICK(dice, array) ((array)[dice_below((dice), sizeof(array) / sizeof((array)[0]))])
