// Draws the first ticks of a waveform as text.
#pragma once

#include "sim/wave/track.h"

#include <stdio.h>

typedef struct Drawing Drawing;

// Unless the plan is narrowed, it leaves out what lies inside calls.
Drawing *drawing_open(Arena *arena, TrackList tracks, bool is_narrowed);
void drawing_sample(Drawing *drawing, const Sample *sample);
void drawing_print(Drawing *drawing, uint64_t end_tick, FILE *stream);
