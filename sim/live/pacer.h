// Ties ticks to the wall clock. Where the two part, it is wall-clock time that is given up.
#pragma once

#include <stdint.h>

// Seconds on a clock that never goes back.
double wall_clock(void);

typedef struct {
    double ticks_per_second; // of the wall clock
    double most_catch_up;    // in seconds
    double origin;           // the time at which `origin_tick` is due
    uint64_t origin_tick;
    double dropped; // seconds of lag that were given up
} Pacer;

// At the start, and after a pause.
void pacer_start(Pacer *pacer, uint64_t tick, double now);

// The tick that the design should have reached by now. `excused_tick` is where it stands, or the
// later tick that it meant to sleep until. Lag beyond that by more than the limit is dropped.
uint64_t pacer_due(Pacer *pacer, uint64_t excused_tick, double now);

double pacer_time_of(const Pacer *pacer, uint64_t tick);
