// Writes GTKWave's save file for a waveform: the signals in groups, zoomed to the ticks that ran.
#pragma once

#include "sim/wave/plan.h"

// `wave_name` is the waveform's file, which lies beside the save file.
const char *gtkw_text(Arena *arena, const Graph *graph, const WavePlan *plan, const char *wave_name,
                      uint64_t first_tick, uint64_t end_tick);
