// Streams samples as a value change dump.
#pragma once

#include "sim/wave/track.h"

#include <stdio.h>

typedef struct VcdWriter VcdWriter;

VcdWriter *vcd_open(const Design *design, TrackList tracks, FILE *stream);
void vcd_sample(VcdWriter *writer, const Sample *sample);

// Draws the clock up to the start of this tick, and hands the stream all that is left.
void vcd_finish(VcdWriter *writer, uint64_t end_tick);
