// Turns a design's word program into the fastest C that we know for ticks that nobody watches.
#pragma once

#include "sim/native/machine.h"
#include "sim/native/words/words.h"

// The text of the burst function. The machine and the inputs are only a sample of the design at
// work: the function is right for any.
const char *optimized_burst(Arena *arena, const WordProgram *program, const Machine *machine,
                            const uint64_t *inputs);
