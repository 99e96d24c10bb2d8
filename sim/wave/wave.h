// Turns what an engine observed into a waveform: a VCD or FST file, or a drawing in the terminal.
//
//     plan = wave_plan(arena, graph, patterns, &options.netlist.probes, diagnostics);
//     design = design_create(arena, graph, NULL, &options);
//     wave = wave_open(design, plan, &wave_options, diagnostics);
//     ... progress = engine->run(engine, &stretch); wave_record(wave, &stretch, &progress); ...
//     wave_close(wave);
#pragma once

#include "sim/engine.h"
#include "sim/wave/plan.h"

#include <stdio.h>

typedef struct {
    const char *path; // FST if it ends in .fst, otherwise VCD; NULL for no file
    FILE *drawing;    // where wave_close draws the waves as text; NULL for no drawing

    // Only these ticks are shown, both included. UINT64_MAX for no end.
    uint64_t first_tick;
    uint64_t last_tick;
} WaveOptions;

typedef struct Wave Wave;

// NULL if it reported an error. Later errors go to the same diagnostics.
Wave *wave_open(Design *design, const WavePlan *plan, const WaveOptions *options,
                Diagnostics *diagnostics);

// Takes a stretch that was run with `records`, inputs and all. Stretches come in order, and those
// that lie outside the window may be left out. False once the file cannot be written.
bool wave_record(Wave *wave, const Stretch *stretch, const Progress *progress);

// Finishes the file and draws. False if it reported an error, which leaves the path as it was.
bool wave_close(Wave *wave);

// Leaves the path as it was. Does nothing for NULL or after wave_close.
void wave_discard(Wave *wave);
