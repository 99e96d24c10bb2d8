// A recorded stimulus: the ticks in which inputs change, each with its frame.
//
// A short tape stays in memory. A long one goes to an unnamed file, a block at a time, so its
// length costs no memory and it can be replayed, from any tick and by forked workers too.
#pragma once

#include "sim/stimulus/stimulus.h"

typedef struct Tape Tape;

// Inputs are zero bits until the first frame.
Tape *tape_create(Arena *arena, const FrameLayout *inputs, Diagnostics *diagnostics);

// The frame from this tick on. Ticks must rise, below TICK_NEVER. False if it reported an error.
bool tape_append(Tape *tape, uint64_t tick, const uint64_t *frame);

// Ends the recording. The stimulus lasts to the last tick appended, and the caller closes it.
// NULL if this or an earlier step reported an error.
Stimulus *tape_finish(Tape *tape);
