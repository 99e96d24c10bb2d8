// Writes a stimulus file that `run --input` replays: a row for each tick in which an input changes.
#pragma once

#include "sim/stimulus/stimulus.h"

typedef struct StimulusWriter StimulusWriter;

// Writes the header. The stream stays the caller's, who also checks it for failed writes.
StimulusWriter *stimulus_writer_create(Arena *arena, FILE *stream, const FrameLayout *inputs);

// The input frame from this tick on. Ticks must rise; a frame like the last one writes nothing.
void stimulus_writer_put(StimulusWriter *writer, uint64_t tick, const uint64_t *frame);

// Makes the last row that of tick `tick_count - 1`, so that a replay lasts as long.
void stimulus_writer_finish(StimulusWriter *writer, uint64_t tick_count);

// Writes the first ticks of a stimulus as a whole file. False if it reported an error.
bool stimulus_save(Arena *arena, Stimulus *stimulus, const FrameLayout *inputs, uint64_t tick_count,
                   const char *path, Diagnostics *diagnostics);
