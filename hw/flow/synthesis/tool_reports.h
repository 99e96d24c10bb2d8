// Reads what Yosys and nextpnr leave behind into Results.
#pragma once

#include "hw/flow/synthesis/results.h"

// From the files in the tools' folder. False if they reported that a file makes no sense.
bool read_cell_counts(const Target *target, const char *folder, Results *results,
                      Diagnostics *diagnostics);
bool read_timing(const Target *target, const char *folder, Results *results,
                 Diagnostics *diagnostics);

// From nextpnr's log, which has them even if placement then fails.
void read_resources(Arena *arena, const char *log, Results *results);
