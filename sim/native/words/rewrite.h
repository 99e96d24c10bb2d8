// Copies a word program word by word, for a pass that puts something else in place of some.
#pragma once

#include "sim/native/words/fold.h"

typedef struct {
    const WordProgram *from;
    WordProgram *to;  // has the same tables under the same numbers
    uint32_t *uses;   // by word of `from`; zero for one that is not needed
    WordId *new_word; // by word of `from`
} Rewrite;

Rewrite rewrite_start(Arena *arena, const WordProgram *from);

// The word as it is, on the new words for its operands.
WordId rewrite_copy(const Rewrite *rewrite, WordId id);
