// A value of any width as a row of pieces of words, so that slicing and joining cost nothing
// until something needs the bits in one word.
#pragma once

#include "sim/native/words/fold.h"

typedef struct {
    WordId word;
    uint32_t low; // within the word, which may be narrower than low + width
    uint32_t width;
    uint32_t start; // within the rope
} Piece;

// Lowest piece first. A zeroed rope is empty.
typedef struct {
    Piece *pieces;
    uint32_t count;
    uint32_t capacity;
    uint32_t width;
} Rope;

// Both add bits above those that the rope has.
void rope_append(WordProgram *program, Rope *rope, WordId word, uint32_t width);
void rope_append_slice(WordProgram *program, Rope *rope, const Rope *source, uint32_t low,
                       uint32_t width);

Rope rope_of(WordProgram *program, WordId word, uint32_t width);

// Bits from `low` up, at most a word of them.
WordId rope_bits(WordProgram *program, const Rope *rope, uint32_t low, uint32_t width);

// The rope cut every 64 bits: the width of one such word, and the word.
uint32_t rope_word_width(const Rope *rope, uint32_t index);
WordId rope_word(WordProgram *program, const Rope *rope, uint32_t index);
uint32_t rope_word_count(const Rope *rope);

// Whether cutting the rope below this bit splits no piece but a constant.
bool rope_parts_at(const WordProgram *program, const Rope *rope, uint32_t bit);
