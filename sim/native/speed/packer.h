// Builds vector words for rows of like words, following their operands for as long as those are
// alike too.
#pragma once

#include "sim/native/speed/passes.h"

enum {
    MOST_LANES = 32
};

// A word of the old program for each lane. Spare lanes repeat the last.
typedef struct {
    WordId words[MOST_LANES];
    uint16_t lanes;
    uint16_t lane_bits;
} Row;

typedef struct {
    WordId vector; // NO_WORD if the word is in no vector yet
    uint32_t lane;
} Seat;

typedef struct {
    WordId vector;
    WordId like; // the old choice whose habit it has
} PackedChoice;

typedef struct {
    WordRewrite rewrite;    // has a plain copy of every old word
    const uint64_t *shapes; // by old word: equal for words with the same logic on any leaves
    Seat *seats;            // by old word
    Table packed;           // from a row to its vector
    VECTOR(PackedChoice) choices;
    size_t rows_left;

    // Shuffles a row from vectors that have its words, where it could be worked out again. That
    // is fewer instructions, and a longer wait.
    bool reuses_rows;
} Packer;

// Hashes each word's logic, `depth` operations back.
const uint64_t *word_shapes(Arena *arena, const WordProgram *program, uint32_t depth);

WordId pack_row(Packer *packer, const Row *row);
