// Keeps the best build of a design loaded: first one that compiles at once, and then, if the run
// proves long, an optimized one, made in the background or found in the cache.
//
// BOONHW_NATIVE=quick or BOONHW_NATIVE=optimized in the environment keeps to that build, and leaves
// the cache alone.
#pragma once

#include "sim/native/build.h"
#include "sim/native/speed/optimize.h"
#include "sim/native/text/step.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Machine *machine;
    const WordProgram *program;
    StepSource step;

    Library library;
    bool is_final; // no better build will come
    Build build;
    uint64_t ticks_run;
} Tiers;

// The first four fields are the caller's to fill. False if it reported an error.
bool tiers_open(Tiers *tiers, const Design *design, uint64_t expected_ticks);

// Call it between ticks, every so many, until the build `is_final`. May change the library.
void tiers_note_ticks(Tiers *tiers, uint64_t ticks, const Sample *sample);

void tiers_close(Tiers *tiers);
