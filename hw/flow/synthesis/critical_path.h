// Tells the slowest path that nextpnr found in the names and lines of the source.
#pragma once

#include "hw/flow/synthesis/results.h"

#include <jansson.h>

// `module` is the top in Yosys's netlist, and `path` the list of segments in nextpnr's report.
PathSteps critical_path_trace(const Target *target, const json_t *module, const json_t *path);
