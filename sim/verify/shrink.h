// Cuts a failing stimulus down to one that is short and quiet, and still fails.
#pragma once

#include "sim/stimulus/stimulus.h"

// Gives the ticks up to and with the one that fails, or 0 if none of the first `tick_count` does.
typedef uint64_t FailureTest(void *context, Stimulus *stimulus, uint64_t tick_count);

// `failing` fails in the last of its `tick_count` ticks, and so does the result in the last tick of
// its `length`. The search has a budget, so the result need not be the smallest.
// The caller closes it. NULL if it reported an error.
Stimulus *stimulus_shrink(Arena *arena, const FrameLayout *inputs, Stimulus *failing,
                          uint64_t tick_count, FailureTest *fails, void *context,
                          Diagnostics *diagnostics);
