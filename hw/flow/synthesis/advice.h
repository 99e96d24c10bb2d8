// Errors for a design that the chip cannot take, each with what to do about it.
#pragma once

#include "hw/flow/synthesis/results.h"

// After Yosys or nextpnr has failed with this log. False, with nothing said, if the design is not
// the cause.
bool advise_on_synthesis(const Target *target, const char *log, Diagnostics *diagnostics);
bool advise_on_placement(const Target *target, const Results *results, const char *log,
                         Diagnostics *diagnostics);

void advise_on_timing(const Target *target, const Results *results, Diagnostics *diagnostics);
