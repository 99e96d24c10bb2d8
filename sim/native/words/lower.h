// Turns a netlist into a word program that stores the next state, the frame and the report.
#pragma once

#include "sim/native/layout.h"
#include "sim/native/words/words.h"

WordProgram *words_from_netlist(Arena *arena, const Design *design, const Layout *layout);

// The store of REPORT_HAS_EFFECTS.
WordId effects_store(const WordProgram *program);
