// Turns an iCE40 bitstream back into Verilog, and opens an engine on that.
//
// Its frames hold a word for each of the pinout's pads. An input is what the world outside pulls
// the pin to, which the chip overrules when it drives; an observed word is the level of the pin.
#pragma once

#include "hw/flow/target/target.h"
#include "sim/engine.h"

// One of the engine's ticks is a cycle of the clock in front of the divider. NULL if it reported
// an error.
Engine *bitstream_open(const Target *target, const char *path, uint64_t warm_up_cycles,
                       Diagnostics *diagnostics);
