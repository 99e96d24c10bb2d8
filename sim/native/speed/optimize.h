// Turns a design's word program into the fastest C that we know for ticks that nobody watches.
#pragma once

#include "sim/native/speed/passes.h"

// The text of the burst function. It is tuned to the sample, and right for any state and inputs.
const char *optimized_burst(Arena *arena, const WordProgram *program, Sample *sample,
                            const atomic_bool *is_cancelled);
