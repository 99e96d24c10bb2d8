// When a memory is worth a block RAM.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Below either, the registers around a block RAM outweigh the flip-flops that it saves.
enum {
    FEWEST_BLOCK_CELLS = 5,
    FEWEST_BLOCK_BITS = 80,
};

static inline bool suits_block_ram(uint64_t cell_count, uint32_t width)
{
    return cell_count >= FEWEST_BLOCK_CELLS && cell_count * width >= FEWEST_BLOCK_BITS;
}
