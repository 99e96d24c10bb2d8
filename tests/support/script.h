// A short run, planned in advance, and what an engine did in it.
#pragma once

#include "sim/engine.h"
#include "tests/support/dice.h"

// An input frame for every tick.
typedef struct {
    const uint64_t *frames;
    uint64_t tick_count;
} Script;

// Busy spells of random inputs, with spells between them in which nothing changes.
Script script_random(Arena *arena, const Design *design, uint64_t seed);

typedef struct {
    const Design *design;
    uint64_t *frames; // an observed frame for every tick...
    bool *is_seen;    // ...where the engine was asked for one
    uint64_t tick_count;
    StopReason reason;
    TextBuffer effects; // a line each, as `run` prints them
} Recording;

Recording *recording_create(Arena *arena, const Design *design, const Script *script);

// Goes on until `end_tick`, one tick at a time, so that the engine can take no short cuts.
void record_stepwise(Recording *recording, Engine *engine, const Script *script, uint64_t end_tick);

// Goes on in stretches of every kind, of which `blind_percent` show only their last tick.
void record_in_stretches(Recording *recording, Engine *engine, const Script *script,
                         uint64_t end_tick, Dice *dice, uint32_t blind_percent);

const uint64_t *recording_frame(const Recording *recording, uint64_t tick);

typedef struct {
    const char *text; // NULL if there is none
    uint64_t tick;
} Difference;

// The first difference in what both recordings saw and an engine of this kind can show.
Difference recordings_compare(Arena *arena, const Recording *wanted, const Recording *actual,
                              const EngineKind *kind);
