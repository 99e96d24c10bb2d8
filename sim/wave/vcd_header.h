// The declarations that open a VCD file: the time scale, and the signals in their scopes.
#pragma once

#include "sim/wave/timescale.h"
#include "sim/wave/track.h"

// The short name by which the body of the file refers to a signal. The clock's is "!".
typedef struct {
    char text[7];
    uint8_t length;
} VcdCode;

// For the signal with this number, from 0.
VcdCode vcd_code(size_t number);

// `codes` has one for each track.
TextBuffer vcd_header(const Design *design, const Timescale *scale, TrackList tracks,
                      const VcdCode *codes);

// The name of the outermost scope.
const char *wave_top_name(Arena *arena, const Graph *graph);
