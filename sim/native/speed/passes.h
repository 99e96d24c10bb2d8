// Passes that give a program which stores the same values sooner.
#pragma once

#include "sim/native/machine.h"
#include "sim/native/words/rewrite.h"
#include "sim/native/words/schedule.h"

// Networks of xor, shifts and constant masks, as in a CRC, become a look-up for each byte.
const WordProgram *tabulate_linear_logic(Arena *arena, const WordProgram *program);

// Much logic on few bits becomes one look-up.
const WordProgram *tabulate_narrow_logic(Arena *arena, const WordProgram *program);

// A program with the habits of its choices.
typedef struct {
    const WordProgram *program;
    const Habit *habits;
} SampledProgram;

// A design at work: its state, and `input_count` input frames to go round, `input_stride` apart.
typedef struct {
    const Machine *machine;
    const uint64_t *inputs;
    size_t input_stride;
    uint64_t input_count;
} Sample;

// Interprets some ticks on a copy of the machine.
SampledProgram sample_habits(Arena *arena, const WordProgram *program, const Sample *sample);

// State words with like logic go side by side in vectors, where that costs less.
SampledProgram use_lanes(Arena *arena, SampledProgram sampled, const Layout *layout);
