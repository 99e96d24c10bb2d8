// What a run prints: its effects, its outputs as of the last tick, or a row of them for each tick.
#pragma once

#include "sim/run/driver.h"

// Prints each effect as `TICK info: text`.
EffectSink effect_printer(FILE *stream);

// Prints `name = value` for each output in an observed frame.
void outputs_print(Arena *arena, const Design *design, const uint64_t *frame, FILE *stream);

// Writes the CSV header now, and the rows as they come. It stops the run once a write has failed,
// which whoever closes the stream reports.
Observer trace_writer(Arena *arena, const Design *design, FILE *stream);

// The tick after the last for which frame `index` of a recorded stretch holds.
uint64_t frame_end_tick(const Design *design, const Stretch *stretch, const Progress *progress,
                        size_t index);
