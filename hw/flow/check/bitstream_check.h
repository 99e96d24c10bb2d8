// Runs a bitstream beside the simulator, and compares every pin in every tick.
#pragma once

#include "hw/flow/target/target.h"
#include "sim/stimulus/stimulus.h"

typedef struct {
    const char *path;
    Design *design;     // of the target's graph
    Stimulus *stimulus; // goes to the pins, so the design sees it two ticks later
    uint64_t tick_count;
} BitstreamCheck;

typedef struct {
    uint64_t tick_count;
    uint64_t change_count; // of pins that the design drives
} CheckSummary;

// False if it reported a difference or another error.
bool bitstream_check(const Target *target, const BitstreamCheck *check, CheckSummary *summary,
                     Diagnostics *diagnostics);
