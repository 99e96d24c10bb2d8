// Errors for a design that the chip cannot take, each with what to do about it.
#pragma once

#include "hw/flow/results.h"

// After nextpnr has failed with this log. False if the design is not the cause, and nothing is
// said.
bool advise_on_placement(const Target *target, const Results *results, const char *log,
                         Diagnostics *diagnostics);

void advise_on_timing(const Target *target, const Results *results, Diagnostics *diagnostics);
