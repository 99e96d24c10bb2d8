// Keeps the best build of a design loaded: first one that compiles at once, and then, if the run
// proves long, an optimized one, made in the background or found in the cache.
//
// BOONHW_NATIVE=quick or BOONHW_NATIVE=optimized in the environment keeps to that build, and leaves
// the cache alone.
#pragma once

#include "sim/native/build.h"
#include "sim/native/speed/tuner.h"
#include "sim/native/text/step.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Design *design;
    const Machine *machine;
    const WordProgram *program;
    StepSource step;
    CompilerCommand optimizer;

    Library library;
    bool is_final;   // no better build will come
    bool only_steps; // the run records, so its optimized build needs no bursts
    Tuner *tuner;    // while the optimized source is being written
    Build build;     // while it is being compiled
    uint64_t ticks_run;
} Tiers;

// The first five fields are the caller's to fill. False if it reported an error.
bool tiers_open(Tiers *tiers, uint64_t expected_ticks);

// Call it between ticks, every so many, until the build `is_final`. May change the library.
// `coming` is what is left of the stretch.
void tiers_note_ticks(Tiers *tiers, uint64_t ticks, const Stretch *coming);

void tiers_close(Tiers *tiers);
