// The lines of a VCD file that give a signal's value in binary.
//
// Everything here writes whole words, up to VCD_LINE_OVERHEAD bytes beyond a value's digits, and
// returns the end of what is to be kept.
#pragma once

#include "sim/wave/track.h"

#include <string.h>

enum {
    VCD_LINE_OVERHEAD = 80
};

// The end of a line: perhaps a space, the signal's code, and a newline.
typedef struct {
    char text[7];
    uint8_t length;
} LineEnd;

static inline char *put_line_end(char *cursor, const LineEnd *end)
{
    size_t length = end->length;
    memcpy(cursor, end, sizeof *end);
    return cursor + length;
}

typedef struct VcdNumbers VcdNumbers;

// With room for this many signals.
VcdNumbers *vcd_numbers_create(Arena *arena, size_t capacity);
void vcd_numbers_add(VcdNumbers *numbers, const Track *track, LineEnd end);

// Writes a line for each signal that differs from the sample before; at first, for all.
char *vcd_numbers_put(VcdNumbers *numbers, const Sample *sample, char *cursor);
