// What a mismatch leaves behind for whoever has to find its cause.
#pragma once

#include "sim/verify/comparison.h"

// A shorter stimulus on which the two contenders still differ, in the last tick of its `length`.
// The caller closes it. NULL if it reported an error.
Stimulus *mismatch_shrink(Design *design, Lineup pair, Stimulus *stimulus, uint64_t tick_count,
                          Diagnostics *diagnostics);

// Writes a waveform of just what was compared: the ports, and the registers if the contender has
// probes. Of a long run it holds only the end. False if it reported an error.
bool contender_write_wave(Design *design, const Contender *contender, Stimulus *stimulus,
                          uint64_t tick_count, const char *path, Diagnostics *diagnostics);
